// The output rows that are scored against one hidden vector. With x for its score, a row's loss is
//   -positives·ln σ(x) - (samples - positives)·ln σ(-x),
// so one entry can stand for several predictions.
import { targets } from "./settings";

// Five arrays, at fixed distances so that one address reaches all fields of an entry.
const ARRAY_BYTES: usize = 4 * 1200;
export const ROW: usize = 0;
export const POSITIVES: usize = ARRAY_BYTES;
export const SAMPLES: usize = 2 * ARRAY_BYTES;
/** First the score, then the step that it leads to. */
export const SCORE: usize = 3 * ARRAY_BYTES;
/** In hyperbolic space, the cosh of the distance. */
export const COSH: usize = 4 * ARRAY_BYTES;

export function targetAt(index: u32): usize {
  return targets + (index << 2);
}

/** Sets four entries. */
export function setTargets(target: usize, rows: v128, positives: v128, samples: v128): void {
  v128.store(target, rows, ROW);
  v128.store(target, positives, POSITIVES);
  v128.store(target, samples, SAMPLES);
}

/** Gives no weight to what follows the list in its last group of four. Returns its length. */
export function endTargets(end: usize): u32 {
  v128.store(end, f32x4.splat(0), POSITIVES);
  v128.store(end, f32x4.splat(0), SAMPLES);
  return u32(end - targets) >> 2;
}
