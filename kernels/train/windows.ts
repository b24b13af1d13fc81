// The examples of word2vec: skip-gram and CBOW differ only in what they make of a window.
import { randomBelow, randomBits } from "../random";
import { touchPath } from "./hierarchical";
import { refreshNegativePool } from "./negatives";
import { cbow, context, fixedWindow, hierarchical, idTable, inputs, partsTable, sumsContext, window } from "./settings";
import { step } from "./step";
import { enterWindow, inputOf, leaveWindow, partCount, touchParts } from "./subwords";
import { inputRow, outputRow, touch } from "./tables";

const SENTENCE_END: u32 = u32.MAX_VALUE;
/** How far ahead rows are fetched into the cache: 16 words. */
const LOOKAHEAD_BYTES: usize = 64;

/** The place of the window's word number `index`, which passes over the centre. */
function contextAt(first: usize, centre: usize, index: u32): usize {
  return first + (index << 2) + (usize(first + (index << 2) >= centre) << 2);
}

/** The centre predicts the words of the window in one step, so that they can share negatives and the top of the tree. */
function trainSkipGram(centre: usize, first: usize, count: u32, rate: f32): void {
  for (let index: u32 = 0; index < count; index++)
    store<u32>(context + (index << 2), load<u32>(contextAt(first, centre, index)));
  store<usize>(inputs, inputOf(centre));
  inline.always(step(1, 1, context, count, rate));
}

/** The mean of the window predicts the centre word. */
function trainCbow(centre: usize, first: usize, count: u32, rate: f32): void {
  let parts = count;
  for (let index: u32 = 0; index < count; index++) {
    const token = contextAt(first, centre, index);
    store<usize>(inputs + (index << 2), inline.always(inputOf(token)));
    if (partsTable) parts += partCount(load<u32>(token)) - 1;
  }
  inline.always(step(count, sumsContext ? 1 : f32(1) / f32(parts), centre, 1, rate));
}

function fetchRows(first: usize, end: usize): void {
  // Fewer fresh negatives than these cost accuracy, and more gain none.
  if (!hierarchical) refreshNegativePool(u32(end - first) >> 2, cbow ? 0.4 : 0.2);
  for (let token = first; token < end; token += 4) {
    const word = load<u32>(token);
    if (word === SENTENCE_END) continue;
    if (partsTable) touchParts(word);
    else touch(inline.always(inputRow(word)));
    if (hierarchical) touchPath(word);
    else touch(inline.always(outputRow(word)));
  }
}

/** Replaces corpus ids with rows, drops rare words and thins out frequent ones. Returns the new end. */
function subsample(ids: usize, end: usize): usize {
  let kept = ids;
  for (let at = ids; at < end; at += 4) {
    // Without a branch: the word is always written, and stays if it wins its draw.
    const entry = idTable + (load<u32>(at) << 3);
    store<u32>(kept, load<u32>(entry));
    kept += usize(u32(randomBits() >> 33) < load<u32>(entry, 4)) << 2;
  }
  return kept;
}

/** Trains on a run of corpus ids, which it overwrites. */
export function trainSpan(ids: usize, count: u32, rate: f32): void {
  const spanEnd = subsample(ids, ids + (count << 2));
  let fetched = ids;
  // How far from the centre a word may serve as an input.
  const inputReach: usize = cbow ? window << 2 : 0;
  for (let start = ids, end = ids; start < spanEnd; start = end + 4) {
    for (end = start; end < spanEnd && load<u32>(end) !== SENTENCE_END; ) end += 4;
    if (end - start < 8) continue;
    let entered = start;
    let left = start;
    for (let centre = start; centre < end; centre += 4) {
      const reach: usize = (fixedWindow ? window : 1 + randomBelow(window)) << 2;
      const first = centre - min(reach, centre - start);
      const last = centre + min(reach + 4, end - centre);
      if (last > fetched) {
        const next = min(spanEnd, last + LOOKAHEAD_BYTES);
        fetchRows(fetched, next);
        fetched = next;
      }
      if (partsTable) {
        for (; left + inputReach < centre; left += 4) leaveWindow(left);
        for (; entered < end && entered <= centre + inputReach; entered += 4) enterWindow(entered);
      }
      const contextCount = u32(last - first) / 4 - 1;
      if (cbow) trainCbow(centre, first, contextCount, rate);
      else trainSkipGram(centre, first, contextCount, rate);
    }
    for (; left < entered; left += 4) leaveWindow(left);
  }
}
