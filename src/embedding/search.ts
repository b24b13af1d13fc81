import { dotRows, tileRows } from "../compute/products.js";
import type { RowMatrix } from "./matrix.js";
import { distanceOfRatio, room } from "./poincare.js";
import { type Scored, Shortlist } from "./shortlist.js";
import type { Vector } from "./vector.js";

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

/** For each query, the `top` rows among the first `limit` at the least hyperbolic distance, scored by minus that. */
export function nearestInBall(matrix: RowMatrix, queries: readonly Query[], top: number, limit?: number): Scored[][] {
  const { dim } = matrix;
  return queries.map(({ vector, excluded }) => {
    const query = Float64Array.from(vector);
    const shortlist = new Shortlist(top);
    for (const { first, values } of matrix.tiles(matrix.rowCount, limit)) {
      for (let row = first, at = 0; at < values.length; row++) {
        let apart = 0;
        let square = 0;
        for (let i = 0; i < dim; i++, at++) {
          apart += (values[at] - query[i]) * (values[at] - query[i]);
          square += values[at] * values[at];
        }
        // This falls as the distance rises, and spares a logarithm for each row.
        const closeness = apart / (square - 1);
        if (closeness > shortlist.threshold && !excluded.includes(row)) shortlist.offer(row, closeness);
      }
    }
    return shortlist.best().map(({ row, score }) => ({ row, score: 0 - distanceOfRatio(-score / room(query)) }));
  });
}

/** The `top` rows by any score, of those above `threshold`. */
export function bestRows(matrix: RowMatrix, score: (row: Vector) => number, top: number, threshold: number): Scored[] {
  const shortlist = new Shortlist(top, threshold);
  for (const { first, values } of matrix.tiles(1)) {
    const value = score(values);
    if (value > shortlist.threshold) shortlist.offer(first, value);
  }
  return shortlist.best();
}
