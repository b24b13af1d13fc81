// Shards that went on from one start need no alignment. Their mean would move a word only as far as one shard does,
// and their sum overshoots where they agree. So each word moves by Σδ · Σ|δ|² / |Σδ|², at most Σδ: the sum of
// orthogonal steps, and the mean of equal ones (after Adasum: Maleki et al. 2021).

import type { Embedding } from "../../embedding/embedding.js";
import { isSummed, withOutputsIncluded } from "../../embedding/output-vectors.js";
import { InputError } from "../../errors.js";
import { addScaled, dot } from "../../math/vector.js";
import { pause } from "../../runtime/pool.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { Rows } from "../../storage/rows.js";
import { quoted } from "../../wording.js";

class Steps {
  readonly #start: DenseRows;
  readonly #sums: DenseRows;
  readonly #squares: Float64Array;

  constructor(start: DenseRows) {
    this.#start = start;
    this.#sums = DenseRows.zeros(start.rowCount, start.dim);
    this.#squares = new Float64Array(start.rowCount);
  }

  /** `rows` has the start's row for each row of `reached`. */
  add(reached: Rows, rows: readonly number[]): void {
    for (const [own, row] of rows.entries()) {
      const [from, to, sum] = [this.#start.row(row), reached.row(own), this.#sums.row(row)];
      let square = 0;
      for (let i = 0; i < sum.length; i++) {
        const step = to[i] - from[i];
        sum[i] += step;
        square += step * step;
      }
      this.#squares[row] += square;
    }
  }

  finish(): DenseRows {
    for (const [row, square] of this.#squares.entries()) {
      const sum = this.#sums.row(row);
      addScaled(sum, sum, Math.min(1, square / (dot(sum, sum) || 1)) - 1);
      addScaled(sum, this.#start.row(row), 1);
    }
    return this.#sums;
  }
}

/** The start, moved by what the shards learnt from it. */
export async function combineSteps(
  start: Embedding,
  shards: AsyncIterable<{ name: string; embedding: Embedding }>,
  signal?: AbortSignal,
) {
  if (start.space !== "euclidean")
    throw new InputError("`from` needs Euclidean vectors.", { code: "WRONG_SPACE", found: start.space });
  const inputs = new Steps(DenseRows.from(start.matrix));
  let outputs = start.metadata.outputs && new Steps(start.metadata.outputs);
  const reports = [];
  for await (const { name, embedding } of shards) {
    await pause(signal);
    const rows = embedding.words.map((word) => {
      const row = start.vocabulary.find(word);
      if (row === undefined)
        throw new InputError(
          `${name} has the word ${quoted(word)}, which \`from\` lacks. Leave out \`from\` to merge different vocabularies.`,
          { code: "MISMATCH", path: name, word },
        );
      return row;
    });
    inputs.add(withOutputsIncluded(embedding, isSummed(start)).matrix, rows);
    if (embedding.metadata.outputs) outputs?.add(embedding.metadata.outputs, rows);
    else outputs = undefined;
    reports.push({ name, words: embedding.size, shared: embedding.size });
  }
  // The shards' n-grams are not merged, and the start's no longer fit the words.
  return {
    embedding: start.derive({ matrix: inputs.finish(), outputs: outputs?.finish(), subwords: undefined }),
    reports,
  };
}
