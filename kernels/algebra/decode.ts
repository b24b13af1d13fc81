// Quantised rows to float32. Both functions may write up to three numbers past the end.

/** out[row][i] = codes[row][i]·scales[row] */
export function decodeInt8(codes: usize, scales: usize, count: u32, dim: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const scale = v128.load32_splat(scales + (row << 2));
    for (let at = row * dim, end = at + dim; at < end; at += 4) {
      const whole = i32x4.extend_low_i16x8_s(v128.load8x8_s(codes + at));
      v128.store(out + (at << 2), f32x4.mul(f32x4.convert_i32x4_s(whole), scale));
    }
  }
}

/** A normal float16 is a float32 once its bits are moved and its exponent is rebiased. A subnormal one is n·2^-24. */
export function decodeFloat16(halves: usize, count: u32, out: usize): void {
  for (let at: u32 = 0; at < count; at += 4) {
    const bits = v128.load16x4_u(halves + (at << 1));
    const size = v128.and(bits, i32x4.splat(0x7fff));
    const normal = i32x4.add(i32x4.shl(size, 13), i32x4.splat(112 << 23));
    const subnormal = f32x4.mul(f32x4.convert_i32x4_s(size), f32x4.splat(f32(1.0 / 16777216)));
    const finite = v128.bitselect(subnormal, normal, i32x4.lt_s(size, i32x4.splat(0x400)));
    const special = v128.and(i32x4.gt_s(size, i32x4.splat(0x7bff)), i32x4.splat(0x7f800000));
    v128.store(out + (at << 2), v128.or(v128.or(finite, special), i32x4.shl(v128.xor(bits, size), 16)));
  }
}
