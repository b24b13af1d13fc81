// Points of the Poincaré ball in float64. Each row ends with the point's weight w = 1 / (1 - |x|²), so that
//   cosh d(u, v) = 1 + 2·|u - v|²·w(u)·w(v).
// In Euclidean space every weight is 1. In both, |u - v|²·w(v) puts the points v in order of distance from u.
import { coordinateBytes, points } from "./settings";

/** tanh(30 / 2): beyond a radius of 30, float64 coordinates no longer fix a point's distances. */
export const MAX_NORM: f64 = 0.9999999999998128;

export function rowOf(table: usize, node: u32): usize {
  return table + node * (coordinateBytes + 16);
}

export function pointOf(node: u32): usize {
  return rowOf(points, node);
}

export function weightOf(point: usize): f64 {
  return load<f64>(point + coordinateBytes);
}

function sumLanes(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

export function dot(a: usize, b: usize): f64 {
  let sum = f64x2.splat(0);
  for (let at: usize = 0, end = coordinateBytes; at < end; at += 16) {
    sum = f64x2.add(sum, f64x2.mul(v128.load(a + at), v128.load(b + at)));
  }
  return sumLanes(sum);
}

/** |a - b|² */
export function squaredDistance(a: usize, b: usize): f64 {
  let sum = f64x2.splat(0);
  for (let at: usize = 0, end = coordinateBytes; at < end; at += 16) {
    const difference = f64x2.sub(v128.load(a + at), v128.load(b + at));
    sum = f64x2.add(sum, f64x2.mul(difference, difference));
  }
  return sumLanes(sum);
}

/** Rises with the distance from `query` to `point`. */
export function distanceRank(query: usize, point: usize): f64 {
  return inline.always(squaredDistance(query, point)) * weightOf(point);
}

/** target ← keep·target + scale·source */
export function mix(target: usize, keep: f64, source: usize, scale: f64): void {
  for (let at: usize = 0, end = coordinateBytes; at < end; at += 16) {
    const kept = f64x2.mul(f64x2.splat(keep), v128.load(target + at));
    v128.store(target + at, f64x2.add(kept, f64x2.mul(f64x2.splat(scale), v128.load(source + at))));
  }
}

export function clearRow(row: usize): void {
  for (let at = row, end = row + coordinateBytes; at <= end; at += 16) v128.store(at, f64x2.splat(0));
}

/** Pulls a point back inside the largest radius, and stores its weight. */
export function settle(point: usize): void {
  let square = dot(point, point);
  if (square > MAX_NORM * MAX_NORM) {
    mix(point, MAX_NORM / sqrt(square), point, 0);
    square = MAX_NORM * MAX_NORM;
  }
  store<f64>(point + coordinateBytes, 1 / (1 - square));
}
