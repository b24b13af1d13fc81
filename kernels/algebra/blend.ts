// Passes over rows of `width` numbers that lie end to end.
import { multiplyAdd, sumLanes } from "../simd";

/** squares[i] = row·row and dots[i] = row·vector */
export function measureRows(rows: usize, count: u32, width: u32, vector: usize, squares: usize, dots: usize): void {
  const bytes: usize = width * 4;
  const inTail = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(width & 3));
  for (let index: u32 = 0; index < count; index++, rows += bytes) {
    const tail = v128.and(v128.load(rows + (bytes & ~15)), inTail);
    let square = f32x4.mul(tail, tail);
    let dot = f32x4.mul(tail, v128.and(v128.load(vector + (bytes & ~15)), inTail));
    for (let at: usize = 0; at + 16 <= bytes; at += 16) {
      const values = v128.load(rows + at);
      square = multiplyAdd(values, values, square);
      dot = multiplyAdd(values, v128.load(vector + at), dot);
    }
    store<f32>(squares + index * 4, sumLanes(square));
    store<f32>(dots + index * 4, sumLanes(dot));
  }
}

/** row ← own[i]·row + other[i]·vector */
export function blendRows(rows: usize, count: u32, width: u32, vector: usize, own: usize, other: usize): void {
  const bytes: usize = width * 4;
  for (let index: u32 = 0; index < count; index++, rows += bytes) {
    const a = load<f32>(own + index * 4);
    const b = load<f32>(other + index * 4);
    let at: usize = 0;
    for (; at + 16 <= bytes; at += 16) {
      const scaled = f32x4.mul(f32x4.splat(a), v128.load(rows + at));
      v128.store(rows + at, multiplyAdd(f32x4.splat(b), v128.load(vector + at), scaled));
    }
    for (; at < bytes; at += 4) store<f32>(rows + at, a * load<f32>(rows + at) + b * load<f32>(vector + at));
  }
}
