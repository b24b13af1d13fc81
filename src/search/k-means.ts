// Spherical k-means, as word2vec's -classes, from the start of k-means++ (Arthur and Vassilvitskii 2007).
import { Random } from "../math/random.js";
import { unit, type Vector } from "../math/vector.js";
import { type Pool, pause } from "../runtime/pool.js";
import { DenseRows } from "../storage/dense-rows.js";
import { rankAll } from "./batch.js";
import { estimateFromRows } from "./estimates.js";

/** Each start is chosen by a pass over a sample of about this many numbers in all. */
const START_WORK = 3e9;
/** It ends when no more than this share of the words change class. */
const SETTLED = 0.002;

async function spreadStarts(matrix: DenseRows, count: number, random: Random, signal?: AbortSignal) {
  const size = Math.max(2 * count, Math.min(50 * count, Math.floor(START_WORK / count / matrix.dim)));
  const sample = matrix.gather(random.sample(matrix.rowCount, size));
  const gaps = new Float64Array(sample.rowCount).fill(2);
  const chosen: number[] = [];
  while (chosen.length < count) {
    await pause(signal);
    let draw = random.uniform() * gaps.reduce((sum, gap) => sum + gap);
    let next = 0;
    for (; next < gaps.length - 1 && draw >= gaps[next]; next++) draw -= gaps[next];
    chosen.push(next);
    for (const {
      first,
      cosines: [cosines],
    } of estimateFromRows(sample, [unit(sample.row(next))])) {
      for (let at = 0; at < cosines.length; at++)
        gaps[first + at] = Math.min(gaps[first + at], Math.max(0, 1 - cosines[at]));
    }
  }
  return sample.gather(chosen);
}

/** Takes a vector's direction out of one sum, and adds it to another. */
function moveDirection(vector: Vector, from: Vector, to: Vector): void {
  let square = 0;
  for (let i = 0; i < vector.length; i++) square += vector[i] * vector[i];
  for (let i = 0, scale = 1 / (Math.sqrt(square) || 1); i < vector.length; i++) {
    from[i] -= scale * vector[i];
    to[i] += scale * vector[i];
  }
}

interface Clustering {
  readonly count: number;
  readonly iterations: number;
  readonly seed: number;
  readonly signal?: AbortSignal;
}

/** The cluster of each row, by cosine. */
export async function kMeans(
  matrix: DenseRows,
  { count, iterations, seed, signal }: Clustering,
  pool: Pool,
): Promise<Int32Array> {
  const { dim, rowCount } = matrix;
  const members = new Int32Array(rowCount).fill(-1);
  const centres = await spreadStarts(matrix, count, new Random(seed), signal);
  const sums = DenseRows.zeros(count, dim, Float64Array);
  const spare = new Float64Array(dim);
  for (let iteration = 0, moved = rowCount; iteration < iterations && moved > SETTLED * rowCount; iteration++) {
    const { rows: nearest } = await rankAll(centres, matrix, 1, pool);
    moved = 0;
    for (let row = 0; row < rowCount; row++) {
      if (nearest[row] === members[row]) continue;
      moveDirection(matrix.row(row), members[row] < 0 ? spare : sums.row(members[row]), sums.row(nearest[row]));
      members[row] = nearest[row];
      moved++;
    }
    for (const centre of new Set(members)) centres.row(centre).set(sums.row(centre));
  }
  return members;
}
