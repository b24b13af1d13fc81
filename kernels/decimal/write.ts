// Writes each float32 as the shortest decimal that reads back to the same bits.
import { powerOfTen, shift } from "./powers";

const ZERO: u32 = 48;
const POINT: u32 = 46;
const ZEROS: u64 = 0x3030303030303030;

/** The 8 digits of a number below 10^8, one in each byte, the first in the lowest. */
function eightDigits(number: u32): u64 {
  const upper = number / 10000;
  const fours = u64(upper) | (u64(number - upper * 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const twos = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((twos * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((twos - tens * 10) << 8);
}

/** Writes 9 digits, and returns where they end without their last zeros. The first is not 0. */
function writeNine(number: u32, at: usize): usize {
  const first = number / 100000000;
  const rest = inline.always(eightDigits(number - first * 100000000));
  store<u8>(at, ZERO + first);
  store<u64>(at, rest + ZEROS, 1);
  return at + 9 - usize(clz(rest) >> 3);
}

/** `size` rounded to a multiple of 10^exponent, as that multiple, or 0 if it then reads back as another number. */
function roundedAt(size: f32, exponent: i32): u32 {
  const digits = nearest(shift(f64(size), -exponent));
  const whole = u32(reinterpret<u64>(digits + 4503599627370496.0));
  return select<u32>(whole, 0, f32(shift(digits, exponent)) === size);
}

/** The fewest digits of a number whose first has the weight 10^exponent, padded with zeros to 9. */
function shortestDigits(size: f32, exponent: i32): u32 {
  // Subnormal numbers can have fewer than 6 digits that matter.
  for (let count = 1; size < 1.2e-38 && count < 6; count++) {
    const few = roundedAt(size, exponent + 1 - count);
    if (few) return few * u32(powerOfTen(9 - count));
  }
  // Six digits are always exact, so a shorter form shows as zeros. All are tried, because a branch would cost more.
  const six = inline.always(roundedAt(size, exponent - 5)) * 1000;
  const seven = inline.always(roundedAt(size, exponent - 6)) * 100;
  const eight = inline.always(roundedAt(size, exponent - 7)) * 10;
  const nine = u32(reinterpret<u64>(shift(f64(size), 8 - exponent) + 4503599627370496.0));
  const noSix = 0 - u32(six === 0);
  const noSeven = 0 - u32(seven === 0);
  return six | (noSix & (seven | (noSeven & (eight | ((0 - u32(eight === 0)) & nine)))));
}

function writeExponent(exponent: i32, at: usize): usize {
  store<u16>(at, 101 | (45 << 8));
  at += 1 + usize(exponent < 0);
  const size = abs(exponent);
  if (size >= 10) store<u8>(at++, ZERO + size / 10);
  store<u8>(at, ZERO + (size % 10));
  return at + 1;
}

function writeSize(size: f32, at: usize): usize {
  if (size === 0) {
    store<u8>(at, ZERO);
    return at + 1;
  }
  let exponent = ((i32(reinterpret<u64>(f64(size)) >> 52) - 1023) * 78913) >> 18;
  exponent += i32(shift(f64(size), 8 - exponent) >= 1e9);
  let digits = inline.always(shortestDigits(size, exponent));
  if (digits === 1000000000) {
    digits = 100000000;
    exponent++;
  }
  if (exponent < 0 && exponent >= -4) {
    store<u64>(at, ZEROS - ((ZERO - POINT) << 8));
    return inline.always(writeNine(digits, at + 1 - exponent));
  }
  const isPlain = exponent >= 0 && exponent < 6;
  const point = at + 1 + (isPlain ? exponent : 0);
  let end = writeNine(digits, at);
  if (end > point) {
    store<u64>(point, load<u64>(point), 1);
    store<u8>(point, POINT);
    end++;
  } else end = point;
  return isPlain ? end : writeExponent(exponent, end);
}

/** Writes finite numbers, each after a separator, in at most 16 bytes each. Returns where they end. */
export function writeNumbers(values: usize, count: u32, separator: u32, at: usize): usize {
  for (const end = values + count * 4; values < end; values += 4) {
    store<u16>(at, separator | (45 << 8));
    at = inline.always(writeSize(abs(load<f32>(values)), at + 1 + (load<u32>(values) >> 31)));
  }
  return at;
}
