import { hyperbolicDistance, MAX_NORM, mobiusAdd, type Point, radius, transport } from "../math/poincare.js";
import {
  addScaled,
  cosine,
  dot,
  length,
  squaredDistance,
  type Vector,
  type VectorType,
  withLength,
} from "../math/vector.js";
import type { Metric } from "../search/search-index.js";
import { DenseRows, DenseRowsBuilder } from "../storage/dense-rows.js";
import type { Contents } from "./metadata.js";
import type { Space } from "./options.js";

export interface SignedPoint {
  readonly point: Vector;
  readonly sign: number;
}

/** All that differs between the spaces. */
export interface Geometry {
  /** The array that holds a point truly. */
  readonly Values: VectorType;
  distance(a: Point, b: Point): number;
  /** Higher for nearer points. */
  similarity(a: Point, b: Point): number;
  /** The distance from the origin. */
  depth(point: Point): number;
  /** The point that an expression stands for. */
  combine(terms: readonly SignedPoint[]): Vector;
  /** What an index of its points ranks by. */
  readonly metric: Metric;
  /** To and from the tangent space at the origin, where points can be added and mapped linearly. */
  toTangent(point: Vector): Vector;
  fromTangent(vector: Vector): Vector;
}

const euclidean: Geometry = {
  Values: Float32Array,
  distance: (a, b) => Math.sqrt(squaredDistance(a, b)),
  similarity: cosine,
  depth: length,
  combine(terms) {
    const sum = new Float64Array(terms[0].point.length);
    for (const { point, sign } of terms) addScaled(sum, point, sign / (length(point) || 1));
    return sum;
  },
  metric: "cosine",
  toTangent: (point) => point,
  fromTangent: (vector) => vector,
};

const poincare: Geometry = {
  Values: Float64Array,
  distance: hyperbolicDistance,
  similarity: (a, b) => 0 - hyperbolicDistance(a, b),
  depth: radius,
  combine(terms) {
    const [added, taken] = [1, -1].map((wanted) =>
      terms.filter(({ sign }) => sign === wanted).map(({ point }) => point),
    );
    if (added.length === 2 && taken.length === 1) return transport(added[0], taken[0], added[1]);
    return terms.map(({ point, sign }): Vector => point.map((value) => sign * value)).reduce(mobiusAdd);
  },
  metric: "poincare",
  toTangent: (point) => withLength(point, radius(point)),
  fromTangent: (vector) => withLength(vector, Math.min(MAX_NORM, Math.tanh(length(vector) / 2))),
};

export const GEOMETRIES: Record<Space, Geometry> = { euclidean, poincare };

/** The rows as float32 vectors: a Euclidean embedding's own, or a hyperbolic one's in the tangent space. */
export function tangentRows({ matrix, metadata }: Contents): DenseRows {
  if (metadata.space === "euclidean") return DenseRows.from(matrix);
  const tangents = new DenseRowsBuilder(matrix.dim);
  for (const { values } of matrix.tiles(1)) tangents.append().set(poincare.toTangent(values));
  return tangents.finish();
}

/** The inverse of `tangentRows`. */
export function pointRows(tangents: DenseRows, space: Space): DenseRows {
  if (space === "euclidean") return tangents;
  const points = new DenseRowsBuilder(tangents.dim, Float64Array);
  for (const { values } of tangents.tiles(1)) points.append().set(poincare.fromTangent(values));
  return points.finish();
}

/** Why a space cannot hold a vector, if it cannot. */
export function vectorFault(vector: Vector, space: Space): string | undefined {
  const square = dot(vector, vector);
  if (space === "euclidean" ? Number.isFinite(square) : square < 1) return undefined;
  return vector.every(Number.isFinite)
    ? `lies outside the Poincaré ball, at norm ${Math.sqrt(square)}`
    : "holds NaN or an infinity";
}
