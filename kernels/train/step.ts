// The one training step. A model says which input rows predict which labels. The loss turns the labels into target
// rows, and the space scores and moves those.
import { descendEuclidean } from "./euclidean";
import { listPaths } from "./hierarchical";
import { descendHyperbolic } from "./hyperbolic";
import { listWithNegatives, refreshNegativePool } from "./negatives";
import { hierarchical, inputs, negatives, steepness } from "./settings";
import { inputRow } from "./tables";

/** How many labels have been predicted. */
export let predictions: u32 = 0;

/** One descent makes no more decisions than this, and no more than add up to this much rate. More would overshoot. */
const MOST_DECISIONS: f32 = 120;
const MOST_RATE: f32 = 2;
/** A Huffman path takes about this many. */
const PATH_DECISIONS: u32 = 8;

/** Labels of one descent share their negatives, or the top of the tree. */
function labelsAtOnce(rate: f32): u32 {
  const decisions: u32 = hierarchical ? PATH_DECISIONS : 1 + negatives;
  const most = min<f32>(MOST_DECISIONS, MOST_RATE / rate) / f32(decisions);
  return u32(max<f32>(1, min<f32>(10, most)));
}

function descend(inputCount: u32, inputScale: f32, targetCount: u32, rate: f32): void {
  if (steepness > 0) descendHyperbolic(targetCount, rate);
  else descendEuclidean(inputCount, inputScale, targetCount, rate);
}

/**
 * The sum of the rows that `inputs` lists, times `inputScale`, predicts each of `labelCount` labels at `labels`.
 * Hyperbolic space takes a single input row.
 */
export function step(inputCount: u32, inputScale: f32, labels: usize, labelCount: u32, rate: f32): void {
  predictions += labelCount;
  const together = labelCount === 1 ? 1 : labelsAtOnce(rate);
  for (let done: u32 = 0; done < labelCount; done += together) {
    const next = labels + (done << 2);
    const count = min(together, labelCount - done);
    const targetCount = hierarchical ? listPaths(next, count) : listWithNegatives(next, count);
    inline.always(descend(inputCount, inputScale, targetCount, rate));
  }
}

/** One example that the caller has made: the mean of some input rows, given by their numbers, predicts some labels. */
export function trainExample(rows: usize, rowCount: u32, labels: usize, labelCount: u32, rate: f32): void {
  for (let at: usize = 0; at < rowCount << 2; at += 4) store<usize>(inputs + at, inputRow(load<u32>(rows + at)));
  if (!hierarchical) refreshNegativePool(labelCount, 1);
  step(rowCount, f32(1) / f32(rowCount), labels, labelCount, rate);
}
