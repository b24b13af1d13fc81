// One step of gradient descent with dot products for scores. With h the scaled sum of the input rows, and g the step of
// each target row o:
//   input rows += Σ g·o,   o += g·h
// The arguments `size` and `width` are constants at each call, so inlining leaves straight code for just that many.
import { multiplyAdd, sumEach } from "../simd";
import { scoresToSteps } from "./logistic";
import { hidden, inputs, leastStep, rowBytes, sumsContext, targets } from "./settings";
import { dropSmallSteps } from "./small-steps";
import { ROW, SCORE, targetAt } from "./targets";

/** Five vectors of h and five of its gradient are all that the registers hold. */
const STRIP_BYTES: usize = 80;

/** Σ h·row over two vectors, added to `sum`. */
function addProducts(row: usize, first: v128, second: v128, sum: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return multiplyAdd(second, v128.load(row, 16), multiplyAdd(first, v128.load(row), sum));
  return f32x4.add(sum, multiplyAdd(first, v128.load(row), f32x4.mul(second, v128.load(row, 16))));
}

/** Scores up to four targets in one pass over h. */
function scoreGroup(h: usize, group: usize, end: usize, size: u32): void {
  const row0 = load<usize>(group, ROW);
  const row1 = load<usize>(group, ROW + 4);
  const row2 = load<usize>(group, ROW + 8);
  const row3 = load<usize>(group, ROW + 12);
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let at = end & 16;
  if (at) {
    const odd = v128.load(h);
    sum0 = f32x4.mul(odd, v128.load(row0));
    if (size > 1) sum1 = f32x4.mul(odd, v128.load(row1));
    if (size > 2) sum2 = f32x4.mul(odd, v128.load(row2));
    if (size > 3) sum3 = f32x4.mul(odd, v128.load(row3));
  }
  for (; at < end; at += 32) {
    const first = v128.load(h + at);
    const second = v128.load(h + at, 16);
    sum0 = inline.always(addProducts(row0 + at, first, second, sum0));
    if (size > 1) sum1 = inline.always(addProducts(row1 + at, first, second, sum1));
    if (size > 2) sum2 = inline.always(addProducts(row2 + at, first, second, sum2));
    if (size > 3) sum3 = inline.always(addProducts(row3 + at, first, second, sum3));
  }
  v128.store(group, sumEach(sum0, sum1, sum2, sum3), SCORE);
}

/** Sets each score to the dot product of the first `bytes` of h and of the target row. */
export function scoreTargets(h: usize, count: u32, bytes: usize): void {
  const last = targetAt(count & ~3);
  for (let group = targets; group < last; group += 16) inline.always(scoreGroup(h, group, bytes, 4));
  if ((count & 3) === 1) inline.always(scoreGroup(h, last, bytes, 1));
  else if ((count & 3) === 2) inline.always(scoreGroup(h, last, bytes, 2));
  else if ((count & 3) === 3) inline.always(scoreGroup(h, last, bytes, 3));
}

/** Writes `width` vectors of the mean of the input rows, from byte `at`. */
function averageStrip(at: usize, inputsEnd: usize, share: v128, width: u32): void {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let sum4 = sum0;
  let input = inputs;
  do {
    const row = load<usize>(input) + at;
    sum0 = f32x4.add(sum0, v128.load(row));
    if (width > 1) sum1 = f32x4.add(sum1, v128.load(row, 16));
    if (width > 2) sum2 = f32x4.add(sum2, v128.load(row, 32));
    if (width > 3) sum3 = f32x4.add(sum3, v128.load(row, 48));
    if (width > 4) sum4 = f32x4.add(sum4, v128.load(row, 64));
    input += 4;
  } while (input < inputsEnd);
  const mean = hidden + at;
  v128.store(mean, f32x4.mul(sum0, share));
  if (width > 1) v128.store(mean, f32x4.mul(sum1, share), 16);
  if (width > 2) v128.store(mean, f32x4.mul(sum2, share), 32);
  if (width > 3) v128.store(mean, f32x4.mul(sum3, share), 48);
  if (width > 4) v128.store(mean, f32x4.mul(sum4, share), 64);
}

/** Returns the row that holds the sum of the input rows times `factor`. */
export function averageInputs(count: u32, factor: f32): usize {
  if (count === 1 && factor === 1) return load<usize>(inputs);
  const inputsEnd = inputs + (count << 2);
  const share = f32x4.splat(factor);
  let at: usize = 0;
  for (; at + STRIP_BYTES <= rowBytes; at += STRIP_BYTES) inline.always(averageStrip(at, inputsEnd, share, 5));
  const rest = (rowBytes - at) >> 4;
  if (rest === 1) inline.always(averageStrip(at, inputsEnd, share, 1));
  else if (rest === 2) inline.always(averageStrip(at, inputsEnd, share, 2));
  else if (rest === 3) inline.always(averageStrip(at, inputsEnd, share, 3));
  else if (rest === 4) inline.always(averageStrip(at, inputsEnd, share, 4));
  return hidden;
}

/** Updates `width` vectors of every row, from byte `at`. The gradient never leaves the registers. */
function updateStrip(h: usize, at: usize, targetsEnd: usize, inputsEnd: usize, width: u32): void {
  const h0 = v128.load(h + at);
  const h1 = width > 1 ? v128.load(h + at, 16) : h0;
  const h2 = width > 2 ? v128.load(h + at, 32) : h0;
  const h3 = width > 3 ? v128.load(h + at, 48) : h0;
  const h4 = width > 4 ? v128.load(h + at, 64) : h0;
  let gradient0 = f32x4.splat(0);
  let gradient1 = gradient0;
  let gradient2 = gradient0;
  let gradient3 = gradient0;
  let gradient4 = gradient0;
  let target = targets;
  do {
    const row = load<usize>(target, ROW) + at;
    const step = v128.load32_splat(target, SCORE);
    let output = v128.load(row);
    gradient0 = multiplyAdd(step, output, gradient0);
    v128.store(row, multiplyAdd(step, h0, output));
    if (width > 1) {
      output = v128.load(row, 16);
      gradient1 = multiplyAdd(step, output, gradient1);
      v128.store(row, multiplyAdd(step, h1, output), 16);
    }
    if (width > 2) {
      output = v128.load(row, 32);
      gradient2 = multiplyAdd(step, output, gradient2);
      v128.store(row, multiplyAdd(step, h2, output), 32);
    }
    if (width > 3) {
      output = v128.load(row, 48);
      gradient3 = multiplyAdd(step, output, gradient3);
      v128.store(row, multiplyAdd(step, h3, output), 48);
    }
    if (width > 4) {
      output = v128.load(row, 64);
      gradient4 = multiplyAdd(step, output, gradient4);
      v128.store(row, multiplyAdd(step, h4, output), 64);
    }
    target += 4;
  } while (target < targetsEnd);
  if (sumsContext) {
    // As in gensim, the rows of a sum share its gradient.
    const share = f32x4.splat(f32(4) / f32(inputsEnd - inputs));
    gradient0 = f32x4.mul(gradient0, share);
    gradient1 = f32x4.mul(gradient1, share);
    gradient2 = f32x4.mul(gradient2, share);
    gradient3 = f32x4.mul(gradient3, share);
    gradient4 = f32x4.mul(gradient4, share);
  }
  let input = inputs;
  do {
    const row = load<usize>(input) + at;
    v128.store(row, f32x4.add(v128.load(row), gradient0));
    if (width > 1) v128.store(row, f32x4.add(v128.load(row, 16), gradient1), 16);
    if (width > 2) v128.store(row, f32x4.add(v128.load(row, 32), gradient2), 32);
    if (width > 3) v128.store(row, f32x4.add(v128.load(row, 48), gradient3), 48);
    if (width > 4) v128.store(row, f32x4.add(v128.load(row, 64), gradient4), 64);
    input += 4;
  } while (input < inputsEnd);
}

function updateRows(h: usize, targetsEnd: usize, inputsEnd: usize): void {
  let at: usize = 0;
  for (; at + STRIP_BYTES <= rowBytes; at += STRIP_BYTES) inline.always(updateStrip(h, at, targetsEnd, inputsEnd, 5));
  const rest = (rowBytes - at) >> 4;
  if (rest === 1) inline.always(updateStrip(h, at, targetsEnd, inputsEnd, 1));
  else if (rest === 2) inline.always(updateStrip(h, at, targetsEnd, inputsEnd, 2));
  else if (rest === 3) inline.always(updateStrip(h, at, targetsEnd, inputsEnd, 3));
  else if (rest === 4) inline.always(updateStrip(h, at, targetsEnd, inputsEnd, 4));
}

/** Trains the listed input rows and targets on each other. Neither list may be empty. */
export function descendEuclidean(inputCount: u32, factor: f32, targetCount: u32, rate: f32): void {
  const h = averageInputs(inputCount, factor);
  scoreTargets(h, targetCount, rowBytes);
  inline.always(scoresToSteps(targetCount, rate));
  const moved = inline.always(dropSmallSteps(targetCount, rate * leastStep));
  if (moved > 0) updateRows(h, targetAt(moved), inputs + (inputCount << 2));
}
