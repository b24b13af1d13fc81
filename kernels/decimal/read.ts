// Reads ordinary lines of decimal numbers as float32. The caller deals with every other line.
import { HIGHEST_POWER, powerOfTen, shift } from "./powers";

const SPACE: u32 = 32;
const TAB: u32 = 9;
const LINE_FEED: u32 = 10;
const RETURN: u32 = 13;
const MINUS: u32 = 45;
const PLUS: u32 = 43;
const POINT: u32 = 46;
const ZERO: u32 = 48;

/** What the last call read. Each word is followed by a space. */
export let lineCount: u32 = 0;
export let wordsEnd: usize = 0;

function byteAt(at: usize): u32 {
  return load<u8>(at);
}

/** The number that the first `count` of 8 digits spell, without a branch for each (Lemire 2021). */
function valueOfDigits(at: usize, count: i32): f64 {
  const gap = u64(8 - count) << 2;
  let digits = ((load<u64>(at) & 0x0f0f0f0f0f0f0f0f) << gap) << gap;
  digits = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
  digits = ((digits * 6553601) >> 16) & 0x0000ffff0000ffff;
  return f64(i32((digits * 42949672960001) >> 32));
}

/** How many of the next 16 bytes are digits, before any other byte. */
function digitRun(at: usize): i32 {
  const others = i8x16.gt_s(i8x16.add(v128.load(at), i8x16.splat(80)), i8x16.splat(-119));
  return ctz(i8x16.bitmask(others) | 0x10000);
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
    at++;
    let run: i32;
    do {
      run = inline.always(digitRun(at));
      const head = min(run, 8);
      digits = digits * powerOfTen(head) + inline.always(valueOfDigits(at, head));
      digits = digits * powerOfTen(run - head) + inline.always(valueOfDigits(at + 8, run - head));
      at += run;
      exponent -= run;
    } while (run === 16);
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
    at = inline.always(readNumber(at + 1, out));
    if (!at) return 0;
    out += 4;
    if (out === end) break;
    if (!isSeparator(byteAt(at))) return 0;
  }
  while (isSeparator(byteAt(at)) || byteAt(at) === RETURN) at++;
  return byteAt(at) === LINE_FEED ? at + 1 : 0;
}

/** Reads lines up to `end`, which follows a line feed, or up to an odd one. Returns where it stopped. */
export function readLines(start: usize, end: usize, dim: u32, hasWords: bool, rows: usize, words: usize): usize {
  for (lineCount = 0; start < end; lineCount++) {
    let length: usize = 0;
    for (; hasWords && !isSeparator(byteAt(start + length)) && byteAt(start + length) !== LINE_FEED; length++)
      store<u8>(words + length, byteAt(start + length));
    if (hasWords && (length === 0 || byteAt(start + length) === LINE_FEED)) break;
    const next = readRow(hasWords ? start + length : start - 1, dim, rows + lineCount * dim * 4);
    if (!next) break;
    store<u8>(words + length, SPACE);
    words += length + 1;
    start = next;
  }
  wordsEnd = words;
  return start;
}
