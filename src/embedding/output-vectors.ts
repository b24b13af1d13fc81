// Training may give each word the sum of its input and output vectors. Going on from there, and merging, need them apart.
import { addScaled } from "../math/vector.js";
import { DenseRows } from "../storage/dense-rows.js";
import type { Embedding } from "./embedding.js";

export function isSummed({ metadata }: Embedding): boolean {
  return Boolean(metadata.outputs && metadata.includesOutputs);
}

/** The embedding with its output vectors added to its vectors, or taken out of them. One that has none stays as it is. */
export function withOutputsIncluded(embedding: Embedding, includesOutputs: boolean): Embedding {
  const { outputs } = embedding.metadata;
  if (!outputs || isSummed(embedding) === includesOutputs) return embedding;
  const matrix = DenseRows.copyOf(embedding.matrix);
  for (let row = 0; row < matrix.rowCount; row++)
    addScaled(matrix.row(row), outputs.row(row), includesOutputs ? 1 : -1);
  return embedding.derive({ matrix, includesOutputs });
}
