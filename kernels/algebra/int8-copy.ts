// An int8 copy holds each unit row u as int8 numbers q with a scale s, and the error |u - s·q|. By Cauchy and Schwarz,
// the cosine with a unit query v lies within that error of s·q·v. It takes a quarter of the memory traffic to scan.
import { sumLanes } from "../simd";
import { dot, toUnit } from "./rows";
import { dim, unitBytes, unitRows } from "./settings";

function highestSize(unit: usize): f32 {
  let highest = f32x4.splat(0);
  for (let at = unit; at < unit + unitBytes; at += 16) highest = i32x4.max_s(highest, f32x4.abs(v128.load(at)));
  highest = i32x4.max_s(highest, f64x2.shuffle(highest, highest, 1, 0));
  return max(f32x4.extract_lane(highest, 0), f32x4.extract_lane(highest, 1));
}

export function quantizeRows(rows: usize, count: u32, bytes: usize, scales: usize, errors: usize): void {
  const rounder = f32x4.splat(12582912);
  for (let row: u32 = 0; row < count; row++) {
    toUnit(rows + row * dim * 4, unitRows);
    const scale = max<f32>(highestSize(unitRows), 1e-9) / 127;
    const steps = f32x4.splat(1 / scale);
    for (let at = unitRows, end = unitRows + unitBytes; at < end; at += 16, bytes += 4) {
      const exact = f32x4.mul(v128.load(at), steps);
      const whole = f32x4.add(exact, rounder);
      v128.store32_lane(bytes, i8x16.shuffle(whole, whole, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12), 0);
      v128.store(at, f32x4.sub(exact, f32x4.sub(whole, rounder)));
    }
    store<f32>(scales + row * 4, scale);
    store<f32>(errors + row * 4, scale * sqrt(dot(unitRows, unitRows)));
  }
}

function addProducts(sum: v128, row: usize, low: v128, high: v128): v128 {
  const products = i32x4.dot_i16x8_s(v128.load8x8_s(row), low);
  return i32x4.add(sum, i32x4.add(products, i32x4.dot_i16x8_s(v128.load8x8_s(row, 8), high)));
}

function finish(sum: v128, scale: usize, out: usize): void {
  store<f32>(out, (sumLanes(f32x4.convert_i32x4_s(sum)) * load<f32>(scale)) / 32767);
}

/**
 * out[i] = s·q·v for a query in int16 with 32767 for 1. `count` is a multiple of 4. The four quarters are read side
 * by side, because one stream alone does not keep the memory busy.
 */
export function estimateCosines(bytes: usize, scales: usize, count: u32, query: usize, out: usize): void {
  const rowBytes = unitBytes >> 2;
  const quarter = (count >> 2) * rowBytes;
  for (let slot: usize = 0; slot < count; slot += 4) {
    let sum0 = i32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let at = query, end = bytes + rowBytes; bytes < end; bytes += 16, at += 32) {
      const low = v128.load(at);
      const high = v128.load(at, 16);
      sum0 = inline.always(addProducts(sum0, bytes, low, high));
      sum1 = inline.always(addProducts(sum1, bytes + quarter, low, high));
      sum2 = inline.always(addProducts(sum2, bytes + 2 * quarter, low, high));
      sum3 = inline.always(addProducts(sum3, bytes + 3 * quarter, low, high));
    }
    inline.always(finish(sum0, scales + slot, out + slot));
    inline.always(finish(sum1, scales + slot + count, out + slot + count));
    inline.always(finish(sum2, scales + slot + 2 * count, out + slot + 2 * count));
    inline.always(finish(sum3, scales + slot + 3 * count, out + slot + 3 * count));
  }
}
