import { multiplyAdd } from "../simd";

/**
 * out[i][j] = Σ_k left[i][k]·right[k][j], where left[i][k] stands at left + i·rowStep + k·termStep. With
 * `lowerOnly`, entries above the diagonal may be left out.
 *
 * It works on 4 rows and 8 columns at a time, and so reads and writes past the ends. The last columns go first, so
 * that what they spill into the next row is overwritten.
 */
export function multiply(
  left: usize,
  rowStep: usize,
  termStep: usize,
  right: usize,
  out: usize,
  rows: u32,
  terms: u32,
  columns: u32,
  lowerOnly: bool,
): void {
  const rowBytes: usize = columns * 4;
  for (let column = i32((columns - 1) & ~7); column >= 0; column -= 8) {
    for (let row: u32 = lowerOnly ? column : 0; row < rows; row += 4) {
      const corner = out + row * rowBytes + column * 4;
      multiplyTile(left + row * rowStep, rowStep, termStep, right + column * 4, rowBytes, terms, corner);
    }
  }
}

function multiplyTile(
  left: usize,
  rowStep: usize,
  termStep: usize,
  right: usize,
  rowBytes: usize,
  terms: u32,
  out: usize,
): void {
  let low0 = f32x4.splat(0);
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = low0;
  let high1 = low0;
  let high2 = low0;
  let high3 = low0;
  const end = right + terms * rowBytes;
  do {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let factor = v128.load32_splat(left);
    low0 = multiplyAdd(factor, low, low0);
    high0 = multiplyAdd(factor, high, high0);
    factor = v128.load32_splat(left + rowStep);
    low1 = multiplyAdd(factor, low, low1);
    high1 = multiplyAdd(factor, high, high1);
    factor = v128.load32_splat(left + 2 * rowStep);
    low2 = multiplyAdd(factor, low, low2);
    high2 = multiplyAdd(factor, high, high2);
    factor = v128.load32_splat(left + 3 * rowStep);
    low3 = multiplyAdd(factor, low, low3);
    high3 = multiplyAdd(factor, high, high3);
    left += termStep;
    right += rowBytes;
  } while (right < end);
  storeEight(out, low0, high0);
  storeEight(out + rowBytes, low1, high1);
  storeEight(out + 2 * rowBytes, low2, high2);
  storeEight(out + 3 * rowBytes, low3, high3);
}

function storeEight(at: usize, low: v128, high: v128): void {
  v128.store(at, low);
  v128.store(at, high, 16);
}
