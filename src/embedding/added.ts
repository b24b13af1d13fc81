import { resolveOptions } from "../options.js";
import { DenseRows } from "../storage/dense-rows.js";
import { Embedding, type Neighbor } from "./embedding.js";
import { type AddedOptions, addedOptions } from "./options.js";
import { Vocabulary } from "./vocabulary.js";

export interface AddedWord {
  word: string;
  /** Its occurrences in the corpora that it was added from. */
  count?: number;
  confidence: number;
  donor: string;
  /** The nearest of the base's own words. */
  neighbors: Neighbor[];
}

function ownPart(embedding: Embedding, rows: readonly number[]): Embedding {
  const { matrix, words, space } = embedding;
  return new Embedding({
    vocabulary: new Vocabulary(rows.map((row) => words[row])),
    matrix: DenseRows.from(matrix).select(rows),
    metadata: { space },
  });
}

/**
 * The words that `expand` added, the most frequent first.
 * @example for (const { word, confidence, neighbors } of await added(embedding, { top: 20 })) console.log(word, neighbors)
 */
export async function added(embedding: Embedding, options: AddedOptions = {}): Promise<AddedWord[]> {
  const { top, neighbors, threads } = resolveOptions(addedOptions, options);
  const { provenance } = embedding.metadata;
  if (!provenance) return [];
  const { names, donors, confidences, counts } = provenance;
  const rows = [...embedding.words.keys()]
    .filter((row) => embedding.isAdded(row))
    .sort((a, b) => (counts ? counts[b] - counts[a] : 0))
    .slice(0, top);
  const own = embedding.ownRows() ?? [];
  const queries = rows.map((row) => embedding.matrix.row(row));
  const found =
    neighbors > 0 && own.length > 0
      ? await ownPart(embedding, own).similarBatch(queries, { top: neighbors, threads, signal: options.signal })
      : [];
  return rows.map((row, place) => ({
    word: embedding.words[row],
    count: counts?.[row] || undefined,
    confidence: confidences[row],
    donor: names[donors[row] - 1],
    neighbors: found[place] ?? [],
  }));
}
