// Multinomial logistic regression on standardised features: scikit-learn's StandardScaler and LogisticRegression.
import { fitLinearModel } from "../math/linear-model.js";
import { multiply } from "../math/products.js";
import { defineTask } from "../runtime/pool.js";
import { DenseRows, type SentMatrix } from "../storage/dense-rows.js";

export interface FoldJob {
  readonly features: SentMatrix;
  readonly labels: Uint32Array;
  readonly classCount: number;
  readonly training: Uint32Array;
  readonly test: Uint32Array;
  /** 1 / C */
  readonly penalty: number;
}

function standardizer(features: DenseRows, training: Uint32Array) {
  const { dim } = features;
  const [means, squares] = [new Float64Array(dim), new Float64Array(dim)];
  for (const row of training) {
    const values = features.row(row);
    for (let i = 0; i < dim; i++) {
      means[i] += values[i] / training.length;
      squares[i] += (values[i] * values[i]) / training.length;
    }
  }
  const scales = squares.map((square, i) =>
    square - means[i] ** 2 > 1e-12 * square ? (square - means[i] ** 2) ** -0.5 : 0,
  );
  return (rows: Uint32Array) => {
    const inputs = new Float32Array(rows.length * (dim + 1)).fill(1);
    for (const [index, row] of rows.entries()) {
      const values = features.row(row);
      for (let i = 0; i < dim; i++) inputs[index * (dim + 1) + i] = (values[i] - means[i]) * scales[i];
    }
    return inputs;
  };
}

function highestAt(values: Float32Array): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** Trains on some documents, and returns the classes that it gives the others. */
export function classifyFold({ features, labels, classCount, training, test, penalty }: FoldJob): number[] {
  const standardize = standardizer(DenseRows.received(features), training);
  const width = features.dim + 1;
  const loss = (index: number, scores: Float32Array) => {
    const label = labels[training[index]];
    const highest = scores[highestAt(scores)];
    const margin = highest - scores[label];
    let sum = 0;
    for (let i = 0; i < classCount; i++) {
      scores[i] = Math.exp(Math.max(-30, scores[i] - highest));
      sum += scores[i];
    }
    for (let i = 0; i < classCount; i++) scores[i] /= sum;
    scores[label] -= 1;
    return margin + Math.log(sum);
  };
  const start = new Float64Array(width * classCount);
  const weights = fitLinearModel({
    inputs: standardize(training),
    width,
    start,
    penalty,
    curvature: 0.1 / classCount,
    tolerance: 1e-4,
    loss,
  });
  const scores = multiply(standardize(test), new Float32Array(weights), width);
  return Array.from(test, (_, index) => highestAt(scores.subarray(index * classCount, (index + 1) * classCount)));
}

export const foldTask = defineTask(import.meta.url, classifyFold);
