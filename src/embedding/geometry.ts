import type { RowMatrix } from "./matrix.js";
import type { Space } from "./options.js";
import { hyperbolicDistance, mobiusAdd, radius, transport } from "./poincare.js";
import { nearestByCosine, nearestInBall, type Query } from "./search.js";
import type { Scored } from "./shortlist.js";
import { addScaled, cosine, length, separation, type Vector } from "./vector.js";

type Point = ArrayLike<number>;

export interface SignedPoint {
  readonly point: Vector;
  readonly sign: number;
}

/** All that differs between the spaces. */
export interface Geometry {
  /** The array that holds a point truly. */
  readonly Values: new (
    length: number,
  ) => Vector;
  distance(a: Point, b: Point): number;
  /** Higher for nearer points. */
  similarity(a: Point, b: Point): number;
  /** The distance from the origin. */
  depth(point: Point): number;
  /** The point that an expression stands for. */
  combine(terms: readonly SignedPoint[]): Point;
  /** For each query, the `top` most similar rows among the first `limit`. The search is exact. */
  nearest(matrix: RowMatrix, queries: readonly Query[], top: number, limit?: number): Scored[][];
}

const euclidean: Geometry = {
  Values: Float32Array,
  distance: (a, b) => Math.sqrt(separation(a, b)),
  similarity: cosine,
  depth: length,
  combine(terms) {
    const sum = new Float64Array(terms[0].point.length);
    for (const { point, sign } of terms) addScaled(sum, point, sign / (length(point) || 1));
    return sum;
  },
  nearest: nearestByCosine,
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
  nearest: nearestInBall,
};

export const GEOMETRIES: Record<Space, Geometry> = { euclidean, poincare };
