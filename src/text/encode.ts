import { mapInOrder, type Pool } from "../compute/pool.js";
import { type TextChunk, WordTable } from "../compute/word-table.js";
import { checkWordCount, Vocabulary } from "../embedding/vocabulary.js";
import { encodeTask } from "./encode-task.js";
import type { Spool } from "./spool.js";

/** What one pass over a corpus finds. */
export interface Census {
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
 * Counts the words of a corpus and writes it to `spool` as ids. Threads number each chunk on their own and the
 * chunks are merged in order, so the result does not depend on the number of threads.
 */
export async function encodeCorpus(
  chunks: AsyncIterable<TextChunk>,
  minCount: number,
  { pool, spool, onAdvance }: { pool: Pool; spool: Spool; onAdvance: (ids: number) => void },
): Promise<Census> {
  const table = new WordTable();
  for await (const chunk of mapInOrder(pool, encodeTask, chunks)) {
    await spool.append(table.merge(chunk));
    onAdvance(spool.length);
  }
  return takeCensus(table, minCount);
}

function takeCensus(table: WordTable, minCount: number): Census {
  let tokens = 0;
  let highestCount = 0;
  let size = 0;
  table.forEach((_, count) => {
    tokens += count;
    highestCount = Math.max(highestCount, count);
    if (count >= minCount) size++;
  });
  checkWordCount(size, `At --min-count ${minCount}, the corpus`);
  const kept: { id: number; count: number; word: string }[] = [];
  table.forEach((id, count, spell) => {
    if (count >= minCount) kept.push({ id, count, word: spell() });
  });
  kept.sort((a, b) => b.count - a.count);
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
