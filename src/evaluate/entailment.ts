import type { Embedding } from "../embedding/embedding.js";
import { foldCase } from "./lookup.js";
import type { EvaluateSettings } from "./options.js";
import type { ScoredPair } from "./scored-pairs.js";
import { type CorrelationScore, correlate } from "./similarity.js";

/** A WordNet sense such as dog.n.01: its word and its part of speech. */
const SENSE = /^(.+)\.([nvasr])\.\d+$/;

/** Correlates graded is-a judgements, such as HyperLex's, with the best is-a score among the two words' senses. */
export function scoreEntailment(
  embedding: Embedding,
  pairs: readonly ScoredPair[],
  settings: EvaluateSettings,
): CorrelationScore {
  const senses = new Map<string, { node: string; tag?: string }[]>();
  for (const node of embedding.words) {
    const [, word = node, tag] = SENSE.exec(node) ?? [];
    for (const name of new Set([node, word])) {
      const key = foldCase(name, settings);
      senses.set(key, [...(senses.get(key) ?? []), { node, tag }]);
    }
  }
  const nodesOf = (word: string, wanted?: string) =>
    (senses.get(foldCase(word, settings)) ?? [])
      .filter(({ tag }) => !tag || !wanted || tag === wanted)
      .map(({ node }) => node);
  return correlate(pairs, ({ first, second, partOfSpeech }) => {
    const tag = /^[nv]/i.exec(partOfSpeech ?? "")?.[0].toLowerCase();
    const scores = nodesOf(first, tag).flatMap((node) =>
      nodesOf(second, tag).map((ancestor) => embedding.isA(node, ancestor)),
    );
    return scores.length > 0 ? Math.max(...scores) : undefined;
  });
}
