import type { Embedding } from "../embedding/embedding.js";

/** Rows of two embeddings that stand for the same words. */
export interface RowPairs {
  readonly source: number[];
  readonly target: number[];
}

/** The words that both embeddings know. A zero vector says nothing about its word, so such pairs are left out. */
export function sharedWords(source: Embedding, target: Embedding): RowPairs {
  const pairs: RowPairs = { source: [], target: [] };
  for (const [row, word] of source.words.entries()) {
    const targetRow = target.vocabulary.find(word);
    if (targetRow === undefined || !source.matrix.row(row).some(Boolean) || !target.matrix.row(targetRow).some(Boolean))
      continue;
    pairs.source.push(row);
    pairs.target.push(targetRow);
  }
  return pairs;
}
