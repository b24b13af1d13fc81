import { dotRows, tileRows } from "../compute/products.js";
import type { RowMatrix } from "./matrix.js";
import { type Scored, Shortlist } from "./shortlist.js";

/** How many queries share one pass over the matrix. */
export const QUERY_BATCH = 256;

export interface Query {
  readonly vector: ArrayLike<number>;
  /** Rows that must not be returned. */
  readonly excluded: readonly number[];
}

/** For each query, the `top` rows among the first `limit` that have the highest cosine with it. The search is exact. */
export function nearestByCosine(matrix: RowMatrix, queries: readonly Query[], top: number, limit?: number): Scored[][] {
  const { dim } = matrix;
  const packed = new Float32Array(queries.length * dim);
  for (const [index, { vector }] of queries.entries()) packed.set(vector, index * dim);
  const shortlists = queries.map(() => new Shortlist(top));
  for (const tile of matrix.tiles(tileRows(dim), limit)) {
    const { values, stride } = dotRows({ rows: packed, unit: true }, { rows: tile.values, unit: true }, dim);
    const count = tile.values.length / dim;
    for (let index = 0; index < queries.length; index++) {
      offerScores(
        shortlists[index],
        values.subarray(index * stride, index * stride + count),
        tile.first,
        queries[index],
      );
    }
  }
  return shortlists.map((shortlist) => shortlist.best());
}

function offerScores(shortlist: Shortlist, scores: Float32Array, first: number, { excluded }: Query): void {
  let { threshold } = shortlist;
  for (let at = 0; at < scores.length; at++) {
    if (scores[at] > threshold && !excluded.includes(first + at)) {
      shortlist.offer(first + at, Math.max(-1, Math.min(1, scores[at])));
      threshold = shortlist.threshold;
    }
  }
}
