import { multiplyAdd, sumLanes } from "../simd";
import { dim, unitBytes, unitRows } from "./settings";

/** The dot product of two padded rows. */
export function dot(a: usize, b: usize): f32 {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  const end = a + unitBytes;
  do {
    sum0 = multiplyAdd(v128.load(a), v128.load(b), sum0);
    sum1 = multiplyAdd(v128.load(a, 16), v128.load(b, 16), sum1);
    sum2 = multiplyAdd(v128.load(a, 32), v128.load(b, 32), sum2);
    sum3 = multiplyAdd(v128.load(a, 48), v128.load(b, 48), sum3);
    a += 64;
    b += 64;
  } while (a < end);
  return sumLanes(f32x4.add(f32x4.add(sum0, sum1), f32x4.add(sum2, sum3)));
}

/** target ← factor·source, for padded rows. */
function scale(source: usize, target: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0, end = unitBytes; at < end; at += 32) {
    v128.store(target + at, f32x4.mul(v128.load(source + at), factors));
    v128.store(target + at, f32x4.mul(v128.load(source + at, 16), factors), 16);
  }
}

/** Copies a row of `dim` numbers into a padded one, and returns 1 / its length there, or 0 for a zero row. */
function pad(row: usize, padded: usize): f32 {
  const bytes: usize = dim << 2;
  for (let at = unitBytes - 64; at < unitBytes; at += 16) v128.store(padded + at, f32x4.splat(0));
  let at: usize = 0;
  for (; at + 32 <= bytes; at += 32) {
    v128.store(padded + at, v128.load(row + at));
    v128.store(padded + at, v128.load(row + at, 16), 16);
  }
  for (; at < bytes; at += 4) store<f32>(padded + at, load<f32>(row + at));
  let square = dot(padded, padded);
  // Squares of very small or very large numbers leave the range of float32.
  for (let tries = 0; tries < 3 && !(square > 1e-24 && square < 1e24); tries++) {
    scale(padded, padded, square < 1 ? 1e16 : 1e-16);
    square = dot(padded, padded);
  }
  return square > 0 ? f32(1) / sqrt(square) : 0;
}

/** unit ← row / |row|, padded. A zero row stays zero. */
export function toUnit(row: usize, unit: usize): void {
  scale(unit, unit, pad(row, unit));
}

/** out[i] = the cosine of rows[i] and a padded unit query. */
export function cosines(rows: usize, count: u32, query: usize, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const inverseLength = pad(rows + row * dim * 4, unitRows);
    store<f32>(out + row * 4, dot(unitRows, query) * inverseLength);
  }
}

/** The index of the first NaN or infinity among `count` numbers, or -1. */
export function firstNonFinite(values: usize, count: u32): i32 {
  const exponent = i32x4.splat(0x7f800000);
  let index: u32 = 0;
  for (; index + 8 <= count; index += 8) {
    const at = values + index * 4;
    const highest = i32x4.max_s(v128.and(v128.load(at), exponent), v128.and(v128.load(at, 16), exponent));
    if (v128.any_true(i32x4.eq(highest, exponent))) break;
  }
  for (; index < count; index++) if (!(abs(load<f32>(values + index * 4)) < Infinity)) return index;
  return -1;
}
