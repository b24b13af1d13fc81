import { multiplyAdd, sumEach } from "./simd";

/**
 * out[i][j] = left[i] · right[j], for rows of `rowBytes` (a multiple of 16).
 * Works on 2 x 4 rows at a time, so the counts must be multiples of 2 and of 4.
 */
export function dotRows(left: usize, leftCount: u32, right: usize, rightCount: u32, rowBytes: usize, out: usize): void {
  const outBytes: usize = rightCount * 4;
  for (let i: u32 = 0; i < leftCount; i += 2) {
    for (let j: u32 = 0; j < rightCount; j += 4) {
      dotTile(left + i * rowBytes, right + j * rowBytes, rowBytes, out + i * outBytes + j * 4, outBytes);
    }
  }
}

function dotTile(left: usize, right: usize, rowBytes: usize, out: usize, outBytes: usize): void {
  let upper0 = f32x4.splat(0);
  let upper1 = upper0;
  let upper2 = upper0;
  let upper3 = upper0;
  let lower0 = upper0;
  let lower1 = upper0;
  let lower2 = upper0;
  let lower3 = upper0;
  const end = left + rowBytes;
  do {
    const upper = v128.load(left);
    const lower = v128.load(left + rowBytes);
    let column = v128.load(right);
    upper0 = multiplyAdd(upper, column, upper0);
    lower0 = multiplyAdd(lower, column, lower0);
    column = v128.load(right + rowBytes);
    upper1 = multiplyAdd(upper, column, upper1);
    lower1 = multiplyAdd(lower, column, lower1);
    column = v128.load(right + 2 * rowBytes);
    upper2 = multiplyAdd(upper, column, upper2);
    lower2 = multiplyAdd(lower, column, lower2);
    column = v128.load(right + 3 * rowBytes);
    upper3 = multiplyAdd(upper, column, upper3);
    lower3 = multiplyAdd(lower, column, lower3);
    left += 16;
    right += 16;
  } while (left < end);
  v128.store(out, sumEach(upper0, upper1, upper2, upper3));
  v128.store(out + outBytes, sumEach(lower0, lower1, lower2, lower3));
}

/** row ← row / |row| for each row; a zero row stays zero. Works in float64, where the squares cannot overflow. */
export function normalizeRows(rows: usize, count: u32, rowBytes: usize): void {
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) {
    let lowSquares = f64x2.splat(0);
    let highSquares = lowSquares;
    for (let at = row; at < row + rowBytes; at += 16) {
      const low = f64x2.promote_low_f32x4(v128.load64_zero(at));
      const high = f64x2.promote_low_f32x4(v128.load64_zero(at, 8));
      lowSquares = f64x2.add(lowSquares, f64x2.mul(low, low));
      highSquares = f64x2.add(highSquares, f64x2.mul(high, high));
    }
    const squares = f64x2.add(lowSquares, highSquares);
    const length = sqrt(f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1));
    const scale = f32x4.splat(f32(min(1 / length, f64(f32.MAX_VALUE))));
    for (let at = row; at < row + rowBytes; at += 16) v128.store(at, f32x4.mul(v128.load(at), scale));
  }
}
