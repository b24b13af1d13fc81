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

export function setTarget(target: usize, row: usize, positives: f32, samples: f32): void {
  store<usize>(target, row, ROW);
  store<f32>(target, positives, POSITIVES);
  store<f32>(target, samples, SAMPLES);
}
