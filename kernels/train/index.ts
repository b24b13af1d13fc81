import { randomUnit, seedRandom } from "../random";
import { startPaths } from "./hierarchical";
import { fillNegativePool } from "./negatives";
import { hierarchical } from "./settings";

export { seedRandom, skipRandom } from "../random";
export { decisions, loss } from "./logistic";
export * from "./settings";
export { predictions, trainExample } from "./step";
export { exchangeHotRows } from "./tables";
export { trainSpan } from "./windows";

export function startJob(seed: u32, job: u32): void {
  seedRandom(seed, job);
  if (hierarchical) startPaths();
  else fillNegativePool();
}

/** Fills a row uniformly from -bound to bound. */
export function randomizeRow(row: usize, dim: u32, bound: f64): void {
  for (let i: u32 = 0; i < dim; i++) store<f32>(row + (i << 2), f32((2 * randomUnit() - 1) * bound));
}
