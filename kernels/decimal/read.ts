// Reads ordinary lines of decimal numbers as float32. The caller deals with every other line.
import { HIGHEST_POWER, shift } from "./powers";

const SPACE: u32 = 32;
const TAB: u32 = 9;
const LINE_FEED: u32 = 10;
const RETURN: u32 = 13;
const MINUS: u32 = 45;
const PLUS: u32 = 43;
const POINT: u32 = 46;
const ZERO: u32 = 48;

/** What the last call read. Each word is followed by a line feed. */
export let lineCount: u32 = 0;
export let wordsEnd: usize = 0;

function byteAt(at: usize): u32 {
  return load<u8>(at);
}

/** A bit for each of 16 bytes that is no digit, and a 17th. */
function nonDigits(bytes: v128): i32 {
  return i8x16.bitmask(i8x16.gt_s(i8x16.add(bytes, i8x16.splat(80)), i8x16.splat(-119))) | 0x10000;
}

/** Sixteen bytes of ones, and then sixteen of zeros. */
const MASKS = memory.data<i64>([-1, -1, 0, 0]);

/** Nearly all numbers of a vector file are a digit, a point and up to 13 digits. Returns where such a one ends, or 0. */
function readUsualNumber(start: usize, out: usize): usize {
  const isNegative = u32(byteAt(start) === MINUS);
  const first = start + isNegative;
  const bytes = v128.load(first);
  const others = nonDigits(bytes);
  const length = ctz(others & ~3);
  if ((others & 3) !== 2 || length > 15 || byteAt(first + 1) !== POINT || byteAt(first + length) > SPACE) return 0;
  const kept = v128.and(i8x16.sub(bytes, i8x16.splat(i8(ZERO))), v128.load(usize(16 - length), MASKS));
  // A zero, and then the digits without the point.
  const digits = i8x16.swizzle(kept, i8x16(-1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  const twos = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(2561)), 8);
  const fours = i32x4.dot_i16x8_s(twos, i32x4.splat(0x10000 + 100));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), i32x4.splat(0x10000 + 10000));
  const whole = i64(i32x4.extract_lane(eights, 0)) * 100000000 + i64(i32x4.extract_lane(eights, 1));
  store<u32>(out, reinterpret<u32>(f32(f64(whole) / 1e14)) | (isNegative << 31));
  return first + length;
}

/** Returns where the number ends, or 0 if there is none. */
function readNumber(start: usize, out: usize): usize {
  const sign = byteAt(start);
  const first = start + (usize(sign === MINUS) | usize(sign === PLUS));
  let at = first;
  let digits: f64 = 0;
  let exponent: i32 = 0;
  for (; byteAt(at) - ZERO < 10; at++) digits = digits * 10 + f64(i32(byteAt(at) - ZERO));
  let digitCount = i32(at - first);
  if (byteAt(at) === POINT) {
    for (at++; byteAt(at) - ZERO < 10; at++, exponent--) digits = digits * 10 + f64(i32(byteAt(at) - ZERO));
    digitCount -= exponent;
  }
  if ((byteAt(at) | 32) === 101) {
    const powerSign = byteAt(++at);
    at += usize(powerSign === MINUS) | usize(powerSign === PLUS);
    const powerStart = at;
    let power: i32 = 0;
    for (; byteAt(at) - ZERO < 10; at++) power = power * 10 + (byteAt(at) - ZERO);
    if (at - powerStart - 1 > 3) return 0;
    exponent += powerSign === MINUS ? -power : power;
  }
  if (digitCount === 0 || u32(exponent + HIGHEST_POWER) > u32(2 * HIGHEST_POWER)) return 0;
  store<u32>(out, reinterpret<u32>(f32(inline.always(shift(digits, exponent)))) | (u32(sign === MINUS) << 31));
  return at;
}

function isSeparator(byte: u32): bool {
  return byte === SPACE || byte === TAB;
}

/** Reads the numbers that follow the separator at `at`. Returns where the next line starts, or 0. */
function readRow(at: usize, dim: u32, row: usize): usize {
  for (let out = row, end = row + dim * 4; ; ) {
    const usualEnd = inline.always(readUsualNumber(at + 1, out));
    at = usualEnd ? usualEnd : readNumber(at + 1, out);
    if (!at) return 0;
    out += 4;
    if (out === end) break;
    if (!isSeparator(byteAt(at))) return 0;
  }
  while (isSeparator(byteAt(at)) || byteAt(at) === RETURN) at++;
  return byteAt(at) === LINE_FEED ? at + 1 : 0;
}

/** Copies on from `length` up to a tab, a line end or `stop`, and returns the word's length. */
function copyWord(start: usize, length: usize, out: usize, stop: u32): usize {
  for (
    let byte = byteAt(start + length);
    byte !== stop && byte !== TAB && byte !== LINE_FEED;
    byte = byteAt(start + length)
  )
    store<u8>(out + length++, byte);
  return length;
}

/** Reads lines up to `end`, which follows a line feed, or up to an odd one. Returns where it stopped. */
export function readLines(start: usize, end: usize, dim: u32, hasWords: bool, rows: usize, words: usize): usize {
  for (lineCount = 0; start < end; lineCount++) {
    const row = rows + lineCount * dim * 4;
    let length = hasWords ? copyWord(start, 0, words, SPACE) : 0;
    if (hasWords && (length === 0 || byteAt(start + length) === LINE_FEED)) break;
    let next = readRow(hasWords ? start + length : start - 1, dim, row);
    // Where a tab ends the word, as in wikipedia2vec's files, the word may hold spaces.
    if (!next && hasWords && byteAt(start + length) === SPACE) {
      length = copyWord(start, length, words, TAB);
      if (byteAt(start + length) === TAB && byteAt(start + length - 1) !== SPACE)
        next = readRow(start + length, dim, row);
    }
    if (!next) break;
    store<u8>(words + length, LINE_FEED);
    words += length + 1;
    start = next;
  }
  wordsEnd = words;
  return start;
}
