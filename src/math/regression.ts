import { dot, mean } from "./vector.js";

/** In examples: the weight of the belief that a feature does not matter. */
const RIDGE = 5;

/** A linear estimate from a few features. */
export interface Regression {
  /** One for each feature, and then the constant. */
  readonly weights: readonly number[];
  /** The range that each feature, and then the estimate, is held to. */
  readonly ranges: readonly (readonly [low: number, high: number])[];
}

const within = (value: number, range: readonly [number, number]) => Math.max(range[0], Math.min(range[1], value));

export function estimate({ weights, ranges }: Regression, features: ArrayLike<number>): number {
  let sum = weights[features.length];
  for (let i = 0; i < features.length; i++) sum += weights[i] * within(features[i], ranges[i]);
  return within(sum, ranges[features.length]);
}

/** Ridge regression on standardised features, by coordinate descent. Few examples leave little but their mean. */
export function fitRegression(rows: readonly ArrayLike<number>[], targets: readonly number[]): Regression {
  const columns = Array.from(rows[0], (_, i) => rows.map((row) => row[i]));
  const means = columns.map(mean);
  const centred = columns.map((column, i) => column.map((value) => value - means[i]));
  const weights = columns.map(() => 0);
  const typical = mean(targets);
  const residuals = targets.map((target) => target - typical);
  for (let sweep = 0; sweep < 50; sweep++) {
    for (const [i, column] of centred.entries()) {
      const square = dot(column, column);
      const step =
        (dot(column, residuals) - (RIDGE * square * weights[i]) / rows.length) /
        (square * (1 + RIDGE / rows.length) + 1e-6);
      weights[i] += step;
      for (let row = 0; row < rows.length; row++) residuals[row] -= step * column[row];
    }
  }
  const ranges = [...columns, targets].map((values) => [Math.min(...values), Math.max(...values)] as const);
  return { weights: [...weights, typical - dot(weights, means)], ranges };
}
