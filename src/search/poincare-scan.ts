// Exact search in the Poincaré ball. A row's score is minus its hyperbolic distance.
import { boundaryGap, distanceOfRatio, hyperbolicDistance } from "../math/poincare.js";
import type { Vector } from "../math/vector.js";
import { chunkTiles, type Rows } from "../storage/rows.js";
import type { Index, Query } from "./search-index.js";
import { type Scored, TopK } from "./top-k.js";

export class PoincareScan implements Index {
  readonly metric = "poincare";
  readonly rows: Rows;

  constructor(rows: Rows) {
    this.rows = rows;
  }

  nearest(queries: readonly Query[], top: number): Scored[][] {
    return queries.map((query) => this.#scan(query, top));
  }

  countAbove({ vector, excluded }: Query, threshold: number): number {
    let count = 0;
    for (const { first, values } of this.rows.tiles(1))
      if (-hyperbolicDistance(vector, values) > threshold && !excluded.includes(first)) count++;
    return count;
  }

  #scan({ vector, excluded }: Query, top: number): Scored[] {
    const { dim } = this.rows;
    const query = Float64Array.from(vector);
    const topK = new TopK(top);
    for (const { first, values } of chunkTiles(this.rows)) {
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
  }
}

/** The `top` rows by any score, of those above `threshold`. */
export function bestRows(matrix: Rows, score: (row: Vector) => number, top: number, threshold: number): Scored[] {
  const topK = new TopK(top, threshold);
  for (const { first, values } of matrix.tiles(1)) {
    const value = score(values);
    if (value > topK.threshold) topK.offer(first, value);
  }
  return topK.best();
}
