// A word may have parts: its own row and its n-grams' rows, of which some may be frozen. While such a word is in the
// window, a window row holds the mean of its parts, or for CBOW their sum, and serves as its input row. When it leaves,
// what that row has learnt is added to each part. So the parts are read and written once for each token.
import { averageInputs } from "./euclidean";
import { cbow, hotCount, inputs, partsTable, rowBytes, windowRowMask, windowRows } from "./settings";
import { inputRow, touch } from "./tables";

const FROZEN: u32 = 1 << 31;

/** The table starts with the place of each word's list. A list ends where the next begins. */
function listOf(word: u32): usize {
  return partsTable + (load<u32>(partsTable + (word << 2)) << 2);
}

/** It is followed by the row as it was at the start. */
function windowRowOf(token: usize): usize {
  return windowRows + ((token >> 2) & windowRowMask) * 2 * rowBytes;
}

/** The input row of the word at `token`. */
export function inputOf(token: usize): usize {
  return partsTable ? windowRowOf(token) : inline.always(inputRow(load<u32>(token)));
}

export function partCount(word: u32): u32 {
  return u32(listOf(word + 1) - listOf(word)) >> 2;
}

export function touchParts(word: u32): void {
  for (let part = listOf(word), end = listOf(word + 1); part < end; part += 4) {
    const row = load<u32>(part) & ~FROZEN;
    if (row >= hotCount >> 2) touch(inline.always(inputRow(row)));
  }
}

export function enterWindow(token: usize): void {
  const word = load<u32>(token);
  let count: u32 = 0;
  for (let part = listOf(word), end = listOf(word + 1); part < end; part += 4)
    store<usize>(inputs + (count++ << 2), inline.always(inputRow(load<u32>(part) & ~FROZEN)));
  const mean = averageInputs(count, cbow ? 1 : f32(1) / f32(count));
  const windowRow = windowRowOf(token);
  for (let at: usize = 0, end = rowBytes; at < end; at += 16) {
    v128.store(windowRow + at, v128.load(mean + at));
    v128.store(windowRow + end + at, v128.load(mean + at));
  }
}

export function leaveWindow(token: usize): void {
  const word = load<u32>(token);
  const change = windowRowOf(token);
  const bytes = rowBytes;
  for (let at = change; at < change + bytes; at += 16) v128.store(at, f32x4.sub(v128.load(at), v128.load(at + bytes)));
  for (let part = listOf(word), end = listOf(word + 1); part < end; part += 4) {
    if (load<u32>(part) & FROZEN) continue;
    const row = inline.always(inputRow(load<u32>(part)));
    let at: usize = 0;
    for (; at + 64 <= bytes; at += 64) {
      v128.store(row + at, f32x4.add(v128.load(row + at), v128.load(change + at)));
      v128.store(row + at, f32x4.add(v128.load(row + at, 16), v128.load(change + at, 16)), 16);
      v128.store(row + at, f32x4.add(v128.load(row + at, 32), v128.load(change + at, 32)), 32);
      v128.store(row + at, f32x4.add(v128.load(row + at, 48), v128.load(change + at, 48)), 48);
    }
    for (; at < bytes; at += 16) v128.store(row + at, f32x4.add(v128.load(row + at), v128.load(change + at)));
  }
}
