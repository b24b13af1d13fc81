// Nickel and Kiela's loss for a node u, with one set of negatives x for all its positives a, and a sharpness k:
//   Σa ln(1 + Σx e^(k·(d(u, a) - d(u, x)))) / k
// A gradient row holds the derivatives by the coordinates with the weight held fixed, and then by ln(weight).
import { listEnd, listStart, markList } from "./lists";
import { listNegatives, Pair, pairAt, setPair } from "./negatives";
import { distanceRank, pointOf, rowOf, weightOf } from "./points";
import { anchored, coordinateBytes, gradients, hyperbolic, nodeCount, positives, sharpness, urgent } from "./settings";

/** Keeps the derivatives finite where two points coincide. */
const TINY: f64 = 1e-30;
/** More would let a few hopeless edges of a tangled graph spoil all the others. */
const MOST_URGENCY: f64 = 4;

/** Sets e^d, and `pull` and `push` such that ∂d/∂v = pull·(v - u) and ∂d/∂ln w(v) = push. */
function measure(pair: Pair, queryWeight: f64): void {
  if (hyperbolic) {
    const excess = 2 * pair.distanceRank * queryWeight;
    const sinh = sqrt(excess * (excess + 2) + TINY);
    const inverse = 1 / sinh;
    pair.power = 1 + excess + sinh;
    pair.pull = 4 * queryWeight * weightOf(pointOf(pair.node)) * inverse;
    pair.push = excess * inverse;
  } else {
    const distance = sqrt(pair.distanceRank + TINY);
    pair.power = Math.exp(min(distance, 600));
    pair.pull = 1 / distance;
    pair.push = 0;
  }
}

/** ratio^sharpness, where the sharpness is a power of two. */
function sharpen(ratio: f64): f64 {
  for (let power: u32 = 1; power < sharpness; power <<= 1) ratio *= ratio;
  return min(ratio, 1e100);
}

/** Adds slope·∂d to the gradient rows of both ends. */
function addGradient(query: usize, queryGradient: usize, pair: Pair, slope: f64): void {
  const point = pointOf(pair.node);
  const gradient = rowOf(gradients, pair.node);
  const pull = f64x2.splat(slope * pair.pull);
  const end = coordinateBytes;
  for (let at: usize = 0; at < end; at += 16) {
    const force = f64x2.mul(pull, f64x2.sub(v128.load(point + at), v128.load(query + at)));
    v128.store(gradient + at, f64x2.add(v128.load(gradient + at), force));
    v128.store(queryGradient + at, f64x2.sub(v128.load(queryGradient + at), force));
  }
  store<f64>(gradient + end, load<f64>(gradient + end) + slope * pair.push);
  store<f64>(queryGradient + end, load<f64>(queryGradient + end) + slope * pair.push);
}

/** Adds the gradient of one node's loss to the thread's table. Returns how many pairs took part. */
export function accumulateGradient(node: u32): u32 {
  markList(positives, node, true);
  let negativeCount = listNegatives(node);
  markList(positives, node, false);
  if (negativeCount === 0) return 0;

  const query = pointOf(node);
  // The origin stands in as a positive and, a distance of 1 farther off, as a negative. Is-a scores take it for the boundary.
  if (anchored) setPair(negativeCount++, nodeCount, distanceRank(query, pointOf(nodeCount)));
  let count = negativeCount;
  if (anchored) setPair(count++, nodeCount, distanceRank(query, pointOf(nodeCount)));
  for (let at = listStart(positives, node), end = listEnd(positives, node); at < end; at += 4) {
    setPair(count++, load<u32>(at), inline.always(distanceRank(query, pointOf(load<u32>(at)))));
  }
  for (let index: u32 = 0; index < count; index++) measure(pairAt(index), weightOf(query));
  if (anchored) pairAt(negativeCount - 1).power *= Math.E;

  // Powers are taken relative to the nearest negative, so that they cannot all vanish.
  let nearest = pairAt(0).power;
  for (let index: u32 = 1; index < negativeCount; index++) nearest = min(nearest, pairAt(index).power);
  let negativeSum: f64 = 0;
  for (let index: u32 = 0; index < negativeCount; index++) {
    const pair = pairAt(index);
    pair.power = sharpen(nearest / pair.power);
    negativeSum += pair.power;
  }
  const queryGradient = rowOf(gradients, node);
  let slopes: f64 = 0;
  for (let index = negativeCount; index < count; index++) {
    const ratio = pairAt(index).power / nearest;
    const odds = negativeSum * sharpen(ratio);
    let slope = odds / (1 + odds);
    if (urgent && ratio > 1) slope *= min(MOST_URGENCY, sqrt(ratio));
    slopes += slope;
    if (slope > 1e-4) addGradient(query, queryGradient, pairAt(index), slope);
  }
  for (let index: u32 = 0; index < negativeCount; index++) {
    const slope = (slopes * pairAt(index).power) / negativeSum;
    if (slope > 1e-4) addGradient(query, queryGradient, pairAt(index), -slope);
  }
  return count;
}
