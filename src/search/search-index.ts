import type { Vector } from "../math/vector.js";
import type { Rows } from "../storage/rows.js";
import type { Scored } from "./top-k.js";

export interface Query {
  readonly vector: Vector;
  /** Rows that must not be returned. */
  readonly excluded: readonly number[];
}

/** A term of an expression. */
export type SignedQuery = Query & { readonly sign: number };

/** The cosine, or minus the distance in the Poincaré ball. Higher is nearer. */
export type Metric = "cosine" | "poincare";

/** Finds the rows that are nearest to a vector, in rows of any kind. It owns whatever it builds to be fast. */
export interface Index {
  readonly metric: Metric;
  readonly rows: Rows;
  /** For each query, the `top` nearest rows, the nearest first. */
  nearest(queries: readonly Query[], top: number): Scored[][];
  /** How many rows score above `threshold`. */
  countAbove(query: Query, threshold: number): number;
  /** The `top` rows by 3CosMul, where the metric has it. */
  bestByCosMul?(terms: readonly SignedQuery[], top: number): Scored[];
}
