// Negative sampling. A fresh negative is nearly always a cache miss, so a thread keeps a pool of them, takes its
// negatives from the pool in turn, and keeps replacing the oldest. Each negative still follows the noise distribution.
import { randomBits, scaleBelow } from "../random";
import { lossTable, negativePool, negatives, outputCount, poolSize } from "./settings";
import { outputRow, touch } from "./tables";
import { endTargets, ROW, setTargets, targetAt } from "./targets";

/** Labels of one step share negatives: this part of them is listed, with weights that make up for the rest. */
const LISTED_SHARE: f32 = 0.6;

let oldest: u32 = 0;
let nextUsed: u32 = 0;

/** Walker's alias method: each column holds a threshold and the word that takes the rest of it. */
function drawNegative(): u32 {
  const bits = randomBits();
  const column = scaleBelow(u32(bits), outputCount);
  const entry = lossTable + (column << 3);
  return select<u32>(column, load<u32>(entry, 4), u32(bits >> 32) < load<u32>(entry));
}

function slot(index: u32): usize {
  return negativePool + ((index & (poolSize - 1)) << 2);
}

function replaceOldest(count: u32): void {
  const first = oldest;
  for (let i: u32 = 0; i < count; i++)
    store<usize>(slot(first + i), inline.always(outputRow(inline.always(drawNegative()))));
  for (let i: u32 = 0; i < count; i++) touch(load<usize>(slot(first + i)));
  oldest = first + count;
}

export function fillNegativePool(): void {
  replaceOldest(poolSize);
}

/** Draws this share of the negatives of so many labels afresh. */
export function refreshNegativePool(labels: u32, freshShare: f32): void {
  replaceOldest(u32(ceil(f32(labels * negatives) * freshShare)));
}

/** Makes some labels and their negatives the list of targets, and returns its length. */
export function listWithNegatives(labels: usize, positiveCount: u32): u32 {
  const ones = f32x4.splat(1);
  for (let i: u32 = 0; i < positiveCount; i += 4) setTargets(targetAt(i), ones, ones, ones);
  for (let i: u32 = 0; i < positiveCount; i++)
    store<usize>(targetAt(i), inline.always(outputRow(load<u32>(labels + (i << 2)))), ROW);
  const owed = positiveCount * negatives;
  // Targets are scored four at a time, so the last four are filled up.
  const listed = min(owed, max(negatives, ((positiveCount + u32(f32(owed) * LISTED_SHARE) + 3) & ~3) - positiveCount));
  const weights = f32x4.splat(f32(owed) / f32(listed));
  if (nextUsed + listed > poolSize) nextUsed = 0;
  const end = targetAt(positiveCount + listed);
  for (let target = targetAt(positiveCount), rows = slot(nextUsed); target < end; target += 16, rows += 16)
    setTargets(target, v128.load(rows), f32x4.splat(0), weights);
  nextUsed += listed;
  return endTargets(end);
}
