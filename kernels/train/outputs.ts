// The output rows that answer one hidden vector. With x for its score, a row's loss is
//   -yes·ln σ(x) - (trials - yes)·ln σ(-x),
// so one entry can stand for several predictions.
import { answers } from "./settings";

// Five arrays, at fixed distances so that one address reaches all fields of an entry.
const ARRAY_BYTES: usize = 4 * 1200;
export const ROW: usize = 0;
export const YES: usize = ARRAY_BYTES;
export const TRIALS: usize = 2 * ARRAY_BYTES;
/** First the score, then the step that it leads to. */
export const SCORE: usize = 3 * ARRAY_BYTES;
/** In hyperbolic space, the cosh of the distance. */
export const COSH: usize = 4 * ARRAY_BYTES;

export function answerAt(index: u32): usize {
  return answers + (index << 2);
}

export function setAnswer(answer: usize, row: usize, yes: f32, trials: f32): void {
  store<usize>(answer, row, ROW);
  store<f32>(answer, yes, YES);
  store<f32>(answer, trials, TRIALS);
}
