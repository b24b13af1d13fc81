import type { Embedding } from "../embedding/embedding.js";
import type { EvaluateSettings } from "./options.js";

export function foldCase(word: string, { caseSensitive }: EvaluateSettings): string {
  return caseSensitive ? word : word.toUpperCase();
}

/** Finds the row of a test word as gensim does: among the first rows, and the first of those that differ in case. */
export function rowFinder(embedding: Embedding, settings: EvaluateSettings) {
  const { words } = embedding;
  const fold = (word: string) => foldCase(word, settings);
  const rows = new Map<string, number>();
  for (let row = Math.min(settings.restrict, words.length) - 1; row >= 0; row--) rows.set(fold(words[row]), row);
  const findAlias = (word: string) => rows.get(fold(embedding.metadata.aliases?.get(word) ?? word));
  return (word: string): number | undefined =>
    rows.get(fold(word)) ?? findAlias(word) ?? findAlias(embedding.respell(word));
}
