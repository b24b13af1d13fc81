// Adds up, for each word of a corpus, the vectors of the known words around its occurrences.
// A word's sums are four parts in a row: the window, the left, the right and the document.
import { documentBytes, listed, passageSum, sideBytes, sums, vectorOf, windowBytes } from "./settings";

export * from "./settings";

const WINDOW: u32 = 10;
const SIDE: u32 = 2;
/** Near words say more: the weight at distance d is FLOOR + 1 / d. */
const FLOOR: f32 = 0.25;

function vectorAt(place: usize): usize {
  return load<usize>(vectorOf + (load<u32>(place) << 2));
}

function list(at: usize, vector: usize, weight: f32): usize {
  store<usize>(at, vector);
  store<f32>(at, weight, 4);
  return at + 8;
}

/** Adds the first `bytes`, a multiple of 64, of the vectors that are listed from `start` to `end`. */
function addListed(target: usize, bytes: usize, start: usize, end: usize): void {
  for (let strip: usize = 0; strip < bytes; strip += 64) {
    const out = target + strip;
    let a = v128.load(out);
    let b = v128.load(out, 16);
    let c = v128.load(out, 32);
    let d = v128.load(out, 48);
    for (let at = start; at < end; at += 8) {
      const from = load<usize>(at) + strip;
      const weight = v128.load32_splat(at, 4);
      a = f32x4.add(a, f32x4.mul(weight, v128.load(from)));
      b = f32x4.add(b, f32x4.mul(weight, v128.load(from, 16)));
      c = f32x4.add(c, f32x4.mul(weight, v128.load(from, 32)));
      d = f32x4.add(d, f32x4.mul(weight, v128.load(from, 48)));
    }
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
  }
}

function sumsOf(slot: u32): usize {
  return sums + slot * (windowBytes + 2 * sideBytes + documentBytes);
}

/** Lists the known words from `from` outwards, up to a sentence end, and adds the nearest to `side`. */
function listSide(at: usize, from: usize, step: isize, own: usize, side: usize, weight: f32): usize {
  const first = at;
  let near = at;
  for (let distance: u32 = 1; distance <= WINDOW && load<u32>(from) !== 0; distance++, from += step) {
    const vector = vectorAt(from);
    if (vector !== 0 && vector !== own) at = list(at, vector, weight * (FLOOR + f32(1) / f32(distance)));
    if (distance <= SIDE) near = at;
  }
  addListed(side, sideBytes, first, near);
  return at;
}

/** An occurrence whose ids run from `start` to `end`. A word is never its own context, so `own` is left out. */
export function addOccurrence(slot: u32, start: usize, end: usize, own: usize, weight: f32): void {
  const target = sumsOf(slot);
  const middle = listSide(listed, start - 4, -4, own, target + windowBytes, weight);
  addListed(target, windowBytes, listed, listSide(middle, end, 4, own, target + windowBytes + sideBytes, weight));
}

let passageScale: f32 = 0;

export function startPassage(start: usize, end: usize): void {
  let at = listed;
  for (; start < end; start += 4) if (vectorAt(start) !== 0) at = list(at, vectorAt(start), 1);
  memory.fill(passageSum, 0, documentBytes);
  addListed(passageSum, documentBytes, listed, at);
  let square: f32 = 1e-6;
  for (let i: usize = 0; i < documentBytes; i += 4) square += load<f32>(passageSum + i) * load<f32>(passageSum + i);
  passageScale = f32(1) / sqrt<f32>(square);
}

/** Adds the passage's direction, less the word's own `times` occurrences in it. */
export function addPassage(slot: u32, own: usize, times: f32): void {
  let end = list(listed, passageSum, passageScale);
  if (own !== 0) end = list(end, own, -times * passageScale);
  addListed(sumsOf(slot) + windowBytes + 2 * sideBytes, documentBytes, listed, end);
}
