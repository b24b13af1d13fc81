import { boundaryGap, distanceOfRatio, hyperbolicDistance } from "../math/poincare.js";
import type { Vector } from "../math/vector.js";
import type { DenseRows } from "../storage/dense-rows.js";
import { type Scored, TopK } from "./top-k.js";

export interface Query {
  readonly vector: Vector;
  /** Rows that must not be returned. */
  readonly excluded: readonly number[];
}

/** A term of an expression. */
export type SignedQuery = Query & { readonly sign: number };

/** How many rows have minus their hyperbolic distance from the query above `threshold`. */
export function countAboveInBall(matrix: DenseRows, { vector, excluded }: Query, threshold: number): number {
  let count = 0;
  for (const { first, values } of matrix.tiles(1))
    if (-hyperbolicDistance(vector, values) > threshold && !excluded.includes(first)) count++;
  return count;
}

/** For each query, the `top` rows at the least hyperbolic distance, scored by minus that. */
export function nearestInBall(matrix: DenseRows, queries: readonly Query[], top: number): Scored[][] {
  const { dim } = matrix;
  return queries.map(({ vector, excluded }) => {
    const query = Float64Array.from(vector);
    const topK = new TopK(top);
    for (const { first, values } of matrix.tiles(matrix.rowCount)) {
      for (let row = first, at = 0; at < values.length; row++) {
        let apart = 0;
        let square = 0;
        for (let i = 0; i < dim; i++, at++) {
          apart += (values[at] - query[i]) * (values[at] - query[i]);
          square += values[at] * values[at];
        }
        // This falls as the distance rises, and spares a logarithm for each row.
        const closeness = apart / (square - 1);
        if (closeness > topK.threshold && !excluded.includes(row)) topK.offer(row, closeness);
      }
    }
    return topK.best().map(({ row, score }) => ({ row, score: 0 - distanceOfRatio(-score / boundaryGap(query)) }));
  });
}

/** The `top` rows by any score, of those above `threshold`. */
export function bestRows(matrix: DenseRows, score: (row: Vector) => number, top: number, threshold: number): Scored[] {
  const topK = new TopK(top, threshold);
  for (const { first, values } of matrix.tiles(1)) {
    const value = score(values);
    if (value > topK.threshold) topK.offer(first, value);
  }
  return topK.best();
}
