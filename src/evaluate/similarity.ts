import type { Embedding } from "../embedding/embedding.js";
import { pearson, spearman } from "../math/correlation.js";
import { rowFinder } from "./lookup.js";
import type { EvaluateSettings } from "./options.js";
import type { ScoredPair } from "./scored-pairs.js";

export interface CorrelationScore {
  /** Over the covered pairs. Null where too few are covered. */
  spearman: number | null;
  pearson: number | null;
  /** Pairs of which the embedding knows both words. */
  covered: number;
  total: number;
  coverage: number;
}

/** Correlates people's scores with the embedding's, which are undefined for the pairs that it does not cover. */
export function correlate(
  pairs: readonly ScoredPair[],
  predict: (pair: ScoredPair) => number | undefined,
): CorrelationScore {
  const human: number[] = [];
  const predicted: number[] = [];
  for (const pair of pairs) {
    const prediction = predict(pair);
    if (prediction === undefined) continue;
    human.push(pair.score);
    predicted.push(prediction);
  }
  const coverage = { covered: human.length, total: pairs.length, coverage: human.length / pairs.length };
  return { spearman: spearman(human, predicted), pearson: pearson(human, predicted), ...coverage };
}

export function scoreSimilarity(
  embedding: Embedding,
  pairs: readonly ScoredPair[],
  settings: EvaluateSettings,
): CorrelationScore {
  const findRow = rowFinder(embedding, settings);
  return correlate(pairs, ({ first, second }) => {
    const [a, b] = [findRow(first), findRow(second)];
    return a === undefined || b === undefined
      ? undefined
      : embedding.similarity(embedding.words[a], embedding.words[b]);
  });
}
