// The training loop. A model decides which rows go in, a loss decides which rows are the targets, and a space how they move.
import { randomBelow, randomBits, randomUnit, seedRandom } from "../random";
import { descendEuclidean } from "./euclidean";
import { listPath, touchPath } from "./hierarchical";
import { descendHyperbolic } from "./hyperbolic";
import { addNegatives, fillNegativePool, refreshNegativePool } from "./negatives";
import {
  cbow,
  fixedWindow,
  hierarchical,
  idTable,
  inputs,
  negatives,
  partsTable,
  rowBytes,
  steepness,
  sumsContext,
  window,
} from "./settings";
import { enterWindow, inputOf, leaveWindow, partCount, touchParts } from "./subwords";
import { inputRow, outputRow, touch } from "./tables";
import { setTarget, targetAt } from "./targets";

export { seedRandom } from "../random";
export { decisions, loss } from "./logistic";
export * from "./settings";
export { exchangeHotRows } from "./tables";

const SENTENCE_END: u32 = u32.MAX_VALUE;
/** How far ahead rows are fetched into the cache: 16 words. */
const LOOKAHEAD_BYTES: usize = 64;

/** How many words have been predicted. */
export let predictions: u32 = 0;

function descend(targetCount: u32, rate: f32): void {
  if (steepness > 0) descendHyperbolic(targetCount, rate);
  else descendEuclidean(1, 1, targetCount, rate);
}

/** Lists the targets for one word, and returns how many there are. */
function listTargets(word: u32): u32 {
  if (hierarchical) return listPath(word);
  setTarget(targetAt(0), outputRow(word), 1, 1);
  return addNegatives(1);
}

/** Skip-gram in which each word of the window predicts the centre, so that one Huffman path serves them all. */
function trainTowardCentre(centre: usize, first: usize, end: usize, rate: f32): void {
  const count = listTargets(load<u32>(centre));
  for (let token = first; token < end; token += 4) {
    if (token === centre) continue;
    store<usize>(inputs, inputOf(token));
    descend(count, rate);
  }
}

/** Skip-gram in which the centre predicts several words of the window in one step, so that they can share noise. */
function trainFromCentre(centre: usize, first: usize, end: usize, rate: f32): void {
  store<usize>(inputs, inputOf(centre));
  // A step that stood for too many decisions would overshoot.
  const mostTargets = max<u32>(1, min<u32>(10, 120 / (1 + negatives)));
  for (let token = first; token < end; ) {
    let positiveCount: u32 = 0;
    for (; token < end && positiveCount < mostTargets; token += 4) {
      if (token !== centre) setTarget(targetAt(positiveCount++), outputRow(load<u32>(token)), 1, 1);
    }
    if (positiveCount > 0) descend(addNegatives(positiveCount), rate);
  }
}

/** The mean of the window predicts the centre word. */
function trainCbow(centre: usize, first: usize, end: usize, rate: f32): void {
  const count = u32(end - first) / 4 - 1;
  let parts = count;
  for (let index: u32 = 0; index < count; index++) {
    const token = first + (index << 2) + (usize(first + (index << 2) >= centre) << 2);
    store<usize>(inputs + (index << 2), inputOf(token));
    if (partsTable) parts += partCount(load<u32>(token)) - 1;
  }
  descendEuclidean(count, sumsContext ? 1 : f32(1) / f32(parts), listTargets(load<u32>(centre)), rate);
}

function fetchRows(first: usize, end: usize): void {
  if (!hierarchical) refreshNegativePool(u32(end - first) >> 2);
  for (let token = first; token < end; token += 4) {
    const word = load<u32>(token);
    if (word === SENTENCE_END) continue;
    if (partsTable) touchParts(word);
    else touch(inputRow(word));
    if (hierarchical) touchPath(word);
    else touch(outputRow(word));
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

export function startJob(seed: u32, job: u32): void {
  seedRandom(seed, job);
  if (!hierarchical) fillNegativePool();
}

/** Trains on a run of corpus ids, which it overwrites. */
export function trainSpan(ids: usize, count: u32, rate: f32): void {
  const spanEnd = subsample(ids, ids + (count << 2));
  let fetched = ids;
  // How far from the centre a word may serve as an input.
  const inputReach: usize = cbow || hierarchical ? window << 2 : 0;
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
      predictions += cbow ? 1 : u32(last - first) / 4 - 1;
      if (cbow) trainCbow(centre, first, last, rate);
      else if (hierarchical) trainTowardCentre(centre, first, last, rate);
      else trainFromCentre(centre, first, last, rate);
    }
    for (; left < entered; left += 4) leaveWindow(left);
  }
}

/** Fills the first `dim` numbers of each row uniformly from -bound to bound. */
export function randomizeRows(rows: usize, count: u32, dim: u32, bound: f64): void {
  for (let row: u32 = 0; row < count; row++) {
    for (let i: u32 = 0; i < dim; i++)
      store<f32>(rows + row * rowBytes + (i << 2), f32((2 * randomUnit() - 1) * bound));
  }
}
