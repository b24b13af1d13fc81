// One step of Riemannian gradient descent on the hyperboloid, for a single input row h. A row is the space part x of
// a point, and then a bias b, the length of x and the time part t. With z = cosh d(h, o) = t(h)·t(o) - h·o,
//   score = b(h) + b(o) - steepness·ln z
// A point keeps its radius (see src/train/words/hyperboloid.ts), so a step g only turns it: o += g·h/z, scaled back to length.
import { multiplyAdd, sumEach } from "../simd";
import { scoreTargets } from "./euclidean";
import { logarithm, scoresToSteps } from "./logistic";
import { hidden, inputs, rowBytes, steepness, targets } from "./settings";
import { COSH, ROW, SCORE, targetAt } from "./targets";

const BIAS: usize = 0;
const LENGTH: usize = 4;
const TIME: usize = 8;
/** How much faster directions learn than biases. */
const TURN_RATE: f32 = 6;

/** Turns the dot products of four targets into their scores. `tail` is where the space part of a row ends. */
function finishScores(h: usize, group: usize, tail: usize): void {
  const times = gather(group, tail + TIME);
  const cosh = f32x4.sub(f32x4.mul(times, v128.load32_splat(h + tail, TIME)), v128.load(group, SCORE));
  const clamped = f32x4.pmax(cosh, f32x4.splat(1));
  const biases = f32x4.add(gather(group, tail + BIAS), v128.load32_splat(h + tail, BIAS));
  v128.store(group, clamped, COSH);
  v128.store(group, multiplyAdd(f32x4.splat(-steepness), logarithm(clamped), biases), SCORE);
}

function fieldOf(target: usize, at: usize): f32 {
  return load<f32>(load<usize>(target, ROW) + at);
}

function gather(group: usize, at: usize): v128 {
  return f32x4(fieldOf(group, at), fieldOf(group + 4, at), fieldOf(group + 8, at), fieldOf(group + 12, at));
}

/** Turns a row by pull·toward, and moves its bias by `step`. */
function moveRow(row: usize, toward: usize, pull: v128, step: f32, tail: usize): void {
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < tail; at += 16) {
    const moved = multiplyAdd(pull, v128.load(toward + at), v128.load(row + at));
    squares = multiplyAdd(moved, moved, squares);
    v128.store(row + at, moved);
  }
  const scale = f32x4.div(
    v128.load32_splat(row + tail, LENGTH),
    f32x4.sqrt(sumEach(squares, squares, squares, squares)),
  );
  for (let at: usize = 0; at < tail; at += 16) v128.store(row + at, f32x4.mul(v128.load(row + at), scale));
  store<f32>(row + tail, load<f32>(row + tail, BIAS) + step, BIAS);
}

/** Trains the first listed input row and the targets on each other. */
export function descendHyperbolic(targetCount: u32, rate: f32): void {
  const h = load<usize>(inputs);
  const tail = rowBytes - 16;
  const end = targetAt(targetCount);
  // Fills up the last group of four with a row that is safe to read.
  v128.store(end, i32x4.splat(i32(h)), ROW);
  scoreTargets(h, targetCount, tail);
  for (let group = targets; group < end; group += 16) finishScores(h, group, tail);
  scoresToSteps(targetCount, rate);

  const gradient = hidden;
  let steps: f32 = 0;
  for (let at: usize = 0; at < tail; at += 16) v128.store(gradient + at, f32x4.splat(0));
  for (let target = targets; target < end; target += 4) {
    const row = load<usize>(target, ROW);
    const step = load<f32>(target, SCORE);
    const pull = f32x4.splat((step * TURN_RATE) / (steepness * load<f32>(target, COSH)));
    for (let at: usize = 0; at < tail; at += 16) {
      v128.store(gradient + at, multiplyAdd(pull, v128.load(row + at), v128.load(gradient + at)));
    }
    inline.always(moveRow(row, h, pull, step, tail));
    steps += step;
  }
  moveRow(h, gradient, f32x4.splat(1), steps, tail);
}
