import { checkWordCount, Vocabulary } from "../../embedding/vocabulary.js";
import { mapInOrder, type Pool } from "../../runtime/pool.js";
import { type ChunkJob, encodeTask } from "./chunk-tasks.js";
import { WordTable } from "./word-table.js";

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

/**
 * Counts the words of a corpus, and passes it on as ids. Threads split and number each chunk on their own and the
 * chunks are merged in order, so the result does not depend on the number of threads.
 */
export async function countCorpus(
  jobs: AsyncIterable<ChunkJob>,
  pool: Pool,
  onIds?: (ids: Uint32Array) => Promise<void>,
): Promise<WordTable> {
  const table = new WordTable();
  for await (const chunk of mapInOrder(pool, encodeTask, jobs)) {
    const ids = table.merge(chunk);
    await onIds?.(ids);
  }
  return table;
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
