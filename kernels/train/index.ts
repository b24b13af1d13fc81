import { randomUnit, seedRandom } from "../random";
import { fillNegativePool } from "./negatives";
import { hierarchical, rowBytes } from "./settings";

export { seedRandom } from "../random";
export { decisions, loss } from "./logistic";
export * from "./settings";
export { predictions, trainExample } from "./step";
export { exchangeHotRows } from "./tables";
export { trainSpan } from "./windows";

export function startJob(seed: u32, job: u32): void {
  seedRandom(seed, job);
  if (!hierarchical) fillNegativePool();
}

/** Fills the first `dim` numbers of each row uniformly from -bound to bound. */
export function randomizeRows(rows: usize, count: u32, dim: u32, bound: f64): void {
  for (let row: u32 = 0; row < count; row++) {
    for (let i: u32 = 0; i < dim; i++)
      store<f32>(rows + row * rowBytes + (i << 2), f32((2 * randomUnit() - 1) * bound));
  }
}
