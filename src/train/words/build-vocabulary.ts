import { checkWordCount, Vocabulary } from "../../embedding/vocabulary.js";
import type { WordTable } from "../../text/corpus/word-table.js";

/** What one pass over a corpus finds. */
export interface WordCounts {
  /** The words that reach the minimum count, the most frequent first. */
  readonly vocabulary: Vocabulary;
  readonly counts: Float64Array;
  /** For each word of the vocabulary, the id that stands for it in the spool. */
  readonly ids: Uint32Array;
  readonly distinct: number;
  readonly tokens: number;
  readonly highestCount: number;
}

/** Keeps the `most` frequent of the words that reach `minCount` or are wanted anyway. */
export function buildVocabulary(
  table: WordTable,
  minCount: number,
  isWanted?: (word: string) => boolean,
  most = Infinity,
): WordCounts {
  let tokens = 0;
  let highestCount = 0;
  const tallies = new Map<number, number>();
  table.forEach((_, count) => {
    tokens += count;
    highestCount = Math.max(highestCount, count);
    if (count >= minCount) tallies.set(count, (tallies.get(count) ?? 0) + 1);
  });
  let [size, floor] = [0, minCount];
  for (const [count, words] of [...tallies].sort(([a], [b]) => b - a)) {
    if (size < most) [size, floor] = [size + words, count];
  }
  checkWordCount(Math.min(size, most), `At \`minCount: ${minCount}\`, the corpus`);
  const kept: { id: number; count: number; word: string }[] = [];
  table.forEach((id, count, spell) => {
    if (count >= floor || isWanted?.(spell())) kept.push({ id, count, word: spell() });
  });
  kept.sort((a, b) => b.count - a.count).splice(most);
  const counts = Float64Array.from(kept, ({ count }) => count);
  const vocabulary = new Vocabulary(
    kept.map(({ word }) => word),
    counts,
  );
  return {
    vocabulary,
    counts,
    ids: Uint32Array.from(kept, ({ id }) => id),
    distinct: table.size,
    tokens,
    highestCount,
  };
}
