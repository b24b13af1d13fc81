// The Poincaré ball of curvature -1, with the Möbius operations of Ungar (2008).
import { addScaled, dot, length, setLength, squaredDistance } from "./vector.js";

export type Point = ArrayLike<number>;

/** The norm at radius 30. Farther out, float64 coordinates no longer fix a point's distances. */
export const MAX_NORM = Math.tanh(15);
/** Half the margin that training leaves beyond the origin. It also puts a root at the origin on the side of yes. */
const IS_A_MARGIN = 0.5;

/** 1 - |x|²: above 0 inside the ball. */
export function boundaryGap(point: Point): number {
  return 1 - dot(point, point);
}

/** arcosh(1 + 2δ), written as 2 arsinh √δ so that it stays exact for near points. */
export function distanceOfRatio(delta: number): number {
  return 2 * Math.asinh(Math.sqrt(delta));
}

export function hyperbolicDistance(u: Point, v: Point): number {
  return distanceOfRatio(squaredDistance(u, v) / boundaryGap(u) / boundaryGap(v));
}

/** The distance from the origin. */
export function radius(point: Point): number {
  return 2 * Math.atanh(length(point));
}

/** From 0 to 1, and above 0.5 if the ancestor is nearer to the node than the origin is: it then lies on the way there. */
export function isAScore(node: Point, ancestor: Point): number {
  return 1 / (1 + Math.exp(hyperbolicDistance(node, ancestor) - radius(node) - IS_A_MARGIN));
}

/** u ⊕ v, in a form that does not cancel when v is near -u at the rim, and kept within the largest radius. */
export function mobiusAdd(u: Point, v: Point): Float64Array {
  const sum = Float64Array.from(u, (value, i) => value + v[i]);
  const [gapU, gapV, square] = [boundaryGap(u), boundaryGap(v), dot(sum, sum)];
  const point = sum.map((value, i) => (gapU * value + square * u[i]) / (gapU * gapV + square));
  if (length(point) > MAX_NORM) setLength(point, MAX_NORM);
  return point;
}

/** Applies gyr[u, v] in place: a turn in the plane of u and v by -2·arg(1 + ū·v). */
function gyrate(vector: Float64Array, u: Point, v: Point): void {
  const along = Float64Array.from(u);
  setLength(along, 1);
  const across = Float64Array.from(u, (value, i) => value + v[i]);
  const onePlusDot = (dot(across, across) + boundaryGap(u) + boundaryGap(v)) / 2;
  addScaled(across, along, -dot(across, along));
  const angle = -2 * Math.atan2(length(u) * length(across), onePlusDot);
  setLength(across, 1);
  const [x, y] = [dot(vector, along), dot(vector, across)];
  addScaled(vector, along, x * Math.cos(angle) - y * Math.sin(angle) - x);
  addScaled(vector, across, x * Math.sin(angle) + y * Math.cos(angle) - y);
}

/** b - a + c: the step from a to b, carried to c by parallel transport (Tifrea, Bécigneul and Ganea 2019). */
export function transport(b: Point, a: Point, c: Point): Float64Array {
  const minusA = Float64Array.from(a, (value) => -value);
  const step = mobiusAdd(minusA, b);
  gyrate(step, c, minusA);
  return mobiusAdd(c, step);
}
