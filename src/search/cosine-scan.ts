// Exact search by cosine. Kernels rule out most rows by estimates with known errors, and the rest are scored here.

import { cosine, unit } from "../math/vector.js";
import type { DenseRows } from "../storage/dense-rows.js";
import { type Estimates, estimateFromRows, Int8Copy } from "./estimates.js";
import { rankByCosine } from "./nearest.js";
import type { Query, SignedQuery } from "./poincare-scan.js";
import { type Scored, TopK } from "./top-k.js";

/** Building the int8 copy costs about as much as this many scans without one. */
const SCANS_BEFORE_COPY = 2;
/** A smaller matrix is scanned from the cache. */
const FEWEST_COPIED_VALUES = 2 ** 20;
/** From this many queries, one pass for all is faster than a scan for each. */
const FEWEST_BATCHED = 6;
/** Levy and Goldberg's is 0.001; this is gensim's. */
const COSMUL_EPSILON = 1e-6;

const scans = new WeakMap<DenseRows, number | Int8Copy>();

function estimateCosines(matrix: DenseRows, vectors: readonly ArrayLike<number>[]): Iterable<Estimates> {
  let state = scans.get(matrix) ?? 0;
  if (typeof state === "number") {
    const isWorthIt = state >= SCANS_BEFORE_COPY && matrix.rowCount * matrix.dim >= FEWEST_COPIED_VALUES;
    state = isWorthIt ? new Int8Copy(matrix) : state + 1;
    scans.set(matrix, state);
  }
  const units = vectors.map(unit);
  return typeof state === "number" ? estimateFromRows(matrix, units) : state.estimate(units);
}

/** The first place from `start` whose cosine may be above `threshold`. */
function nextAbove(cosines: Float32Array, errors: Float32Array, start: number, threshold: number): number {
  let at = start;
  while (at < cosines.length && cosines[at] + errors[at] <= threshold) at++;
  return at;
}

function scan(matrix: DenseRows, { vector, excluded }: Query, top: number): Scored[] {
  const topK = new TopK(top);
  for (const {
    first,
    cosines: [cosines],
    errors,
    slack,
  } of estimateCosines(matrix, [vector])) {
    const next = (start: number) => nextAbove(cosines, errors, start, topK.threshold - slack);
    for (let at = next(0); at < cosines.length; at = next(at + 1)) {
      const score = cosine(vector, matrix.row(first + at));
      if (score > topK.threshold && !excluded.includes(first + at)) topK.offer(first + at, score);
    }
  }
  return topK.best();
}

/** For each query, the `top` rows that have the highest cosine with it. */
export function nearestByCosine(matrix: DenseRows, queries: readonly Query[], top: number): Scored[][] {
  if (queries.length < FEWEST_BATCHED) return queries.map((query) => scan(matrix, query, top));
  const packed = new Float32Array(queries.length * matrix.dim);
  for (const [index, { vector }] of queries.entries()) packed.set(vector, index * matrix.dim);
  const ranking = rankByCosine(matrix, packed, top + Math.max(...queries.map(({ excluded }) => excluded.length)));
  return queries.map(({ vector, excluded }, index) =>
    Array.from(ranking.rows.subarray(index * ranking.top, (index + 1) * ranking.top))
      .filter((row) => !excluded.includes(row))
      .map((row) => ({ row, score: cosine(vector, matrix.row(row)) }))
      .sort((a, b) => b.score - a.score || a.row - b.row)
      .slice(0, top),
  );
}

/** How many rows have a cosine with the query above `threshold`. */
export function countAbove(matrix: DenseRows, { vector, excluded }: Query, threshold: number): number {
  let count = 0;
  for (const {
    first,
    cosines: [cosines],
    errors,
    slack,
  } of estimateCosines(matrix, [vector])) {
    for (let at = 0; at < cosines.length; at++) {
      const isClear = Math.abs(cosines[at] - threshold) > errors[at] + slack;
      if ((isClear ? cosines[at] : cosine(vector, matrix.row(first + at))) > threshold) count++;
    }
  }
  return count - excluded.filter((row) => cosine(vector, matrix.row(row)) > threshold).length;
}

/** The `top` rows by 3CosMul (Levy and Goldberg 2014): Π added / (Π taken + ε), with cosines moved to 0..1. */
export function bestByCosMul(matrix: DenseRows, terms: readonly SignedQuery[], top: number): Scored[] {
  const ratio = (cosineOf: (term: number) => number) => {
    let [added, taken] = [1, 1];
    for (let term = 0; term < terms.length; term++) {
      const moved = Math.max(0, (1 + cosineOf(term)) / 2);
      if (terms[term].sign > 0) added *= moved;
      else taken *= moved;
    }
    return added / (taken + COSMUL_EPSILON);
  };
  const topK = new TopK(top);
  const vectors = terms.map(({ vector }) => vector);
  for (const { first, cosines, errors, slack } of estimateCosines(matrix, vectors)) {
    let at = 0;
    const hopeful = (term: number) => cosines[term][at] + terms[term].sign * (errors[at] + slack);
    for (; at < cosines[0].length; at++) {
      const row = first + at;
      if (ratio(hopeful) <= topK.threshold || terms.some(({ excluded }) => excluded.includes(row))) continue;
      const score = ratio((term) => cosine(vectors[term], matrix.row(row)));
      if (score > topK.threshold) topK.offer(row, score);
    }
  }
  return topK.best();
}
