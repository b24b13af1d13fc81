// Words in hyperbolic space. A learnt radius mostly records how little a word was trained, and that noise spoils
// distances. So a word's radius is set from its frequency, the general words nearest to the origin, and training
// learns its direction.

import { addScaled, length, setLength } from "../../math/vector.js";
import { type DenseRows, DenseRowsBuilder } from "../../storage/dense-rows.js";

/** In fewer dimensions no direction is to spare, and taking one out measured worse. */
const LEAST_CENTRED_DIM = 8;

/** How fast a score falls with ln cosh d. Angles vary less in more dimensions, so it must rise with them. */
export function steepnessFor(dim: number): number {
  return Math.sqrt(dim / 4);
}

/**
 * Turns small random rows into points of the hyperboloid, as kernels/train/hyperbolic.ts lays them out. All start near
 * one direction, so that a rare word is not left with the noise of its start.
 */
export function placeOnHyperboloid(table: DenseRows, frequencies: Float64Array, dim: number): void {
  for (const [row, frequency] of frequencies.entries()) {
    const space = table.row(row).subarray(0, dim);
    const sinh = 1.25 * frequency ** -0.06;
    setLength(space, 1);
    space[0] += 3;
    setLength(space, sinh);
    table.row(row).set([0, sinh, Math.hypot(1, sinh)], table.dim - 4);
  }
}

/**
 * Points of the Poincaré ball for the space parts of points on the hyperboloid. The direction that all words have in
 * common tells none apart, so it is taken out (after Mu and Viswanath 2018).
 */
export function toBall(hyperboloid: DenseRows, counts: Float64Array): DenseRows {
  const total = counts.reduce((sum, count) => sum + count);
  const common = new Float64Array(hyperboloid.dim);
  for (const { first, values } of hyperboloid.dim >= LEAST_CENTRED_DIM ? hyperboloid.tiles(1) : [])
    addScaled(common, values, counts[first] / total / length(values));
  const ball = new DenseRowsBuilder(hyperboloid.dim, Float64Array);
  for (const { values } of hyperboloid.tiles(1)) {
    const point = ball.append();
    point.set(values);
    addScaled(point, common, -length(values));
    setLength(point, Math.tanh(Math.asinh(length(values)) / 2));
  }
  return ball.finish();
}
