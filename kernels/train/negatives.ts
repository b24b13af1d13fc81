// Negative sampling. A fresh noise word is nearly always a cache miss, so a thread keeps a pool of them, takes its
// negatives from the pool in turn, and keeps replacing the oldest. Each negative still follows the noise distribution.
import { randomBits, scaleBelow } from "../random";
import { answerAt, setAnswer } from "./outputs";
import { cbow, lossTable, negatives, noisePool, poolSize, wordCount } from "./settings";
import { outputRow, touch } from "./tables";

/** Targets of one step share negatives: this part of them is listed, with weights that make up for the rest. */
const LISTED_SHARE: f32 = 0.6;

let oldest: u32 = 0;
let nextUsed: u32 = 0;

/** Walker's alias method: each column holds a threshold and the word that takes the rest of it. */
function drawNoise(): u32 {
  const bits = randomBits();
  const column = scaleBelow(u32(bits), wordCount);
  const entry = lossTable + (column << 3);
  return select<u32>(column, load<u32>(entry, 4), u32(bits >> 32) < load<u32>(entry));
}

function slot(index: u32): usize {
  return noisePool + ((index & (poolSize - 1)) << 2);
}

function replaceOldest(count: u32): void {
  const first = oldest;
  for (let i: u32 = 0; i < count; i++) store<usize>(slot(first + i), outputRow(drawNoise()));
  for (let i: u32 = 0; i < count; i++) touch(load<usize>(slot(first + i)));
  oldest = first + count;
}

export function fillNoise(): void {
  replaceOldest(poolSize);
}

export function refreshNoise(words: u32): void {
  // Fewer fresh words than these cost accuracy, and more gain none.
  const freshShare: f32 = cbow ? 0.4 : 0.2;
  replaceOldest(u32(ceil(f32(words * negatives) * freshShare)));
}

/** Adds the negatives of the `targets` answers that are listed, and returns the new number of answers. */
export function addNoise(targets: u32): u32 {
  const owed = targets * negatives;
  // Answers are scored four at a time, so the last four are filled up.
  const listed = min(owed, max(negatives, ((targets + u32(f32(owed) * LISTED_SHARE) + 3) & ~3) - targets));
  const weight = f32(owed) / f32(listed);
  const first = nextUsed;
  const answer = answerAt(targets);
  for (let i: u32 = 0; i < listed; i++) setAnswer(answer + (i << 2), load<usize>(slot(first + i)), 0, weight);
  nextUsed = first + listed;
  return targets + listed;
}
