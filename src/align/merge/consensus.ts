import { WordIndex } from "../../embedding/word-index.js";
import type { Vector } from "../../math/vector.js";
import { DenseRows, DenseRowsBuilder } from "../../storage/dense-rows.js";

/** The weighted mean of each word's vectors so far, over a growing vocabulary. A vector can be taken out again. */
export class Consensus {
  readonly words: string[] = [];
  readonly weights: number[] = [];
  /** How many vectors each mean holds. */
  readonly members: number[] = [];
  /** The input vectors, and perhaps the output vectors. */
  tables: DenseRows[];
  readonly #index = new WordIndex(this.words);
  readonly #builders: DenseRowsBuilder[];

  constructor(dim: number, tables: number) {
    this.#builders = Array.from({ length: tables }, () => new DenseRowsBuilder(dim));
    this.tables = this.#builders.map(() => new DenseRows(dim, []));
  }

  /** The row of each word. New words get rows of zeros. */
  rowsOf(words: readonly string[]): number[] {
    const rows = words.map((word) => {
      if (this.#index.add(word, this.words.length)) {
        this.words.push(word);
        this.weights.push(0);
        this.members.push(0);
        for (const builder of this.#builders) builder.append();
      }
      return this.#index.find(word) as number;
    });
    this.tables = this.#builders.map((builder) => builder.finish());
    return rows;
  }

  /** Adds a vector to a row of each table, or with a negative weight takes it out. */
  add(row: number, vectors: readonly Vector[], weight: number): void {
    this.members[row] += Math.sign(weight);
    const total = this.members[row] > 0 ? this.weights[row] + weight : 0;
    for (const [table, vector] of vectors.entries()) {
      const mean = this.tables[table].row(row);
      if (total === 0) mean.fill(0);
      else for (let i = 0, share = weight / total; i < mean.length; i++) mean[i] += share * (vector[i] - mean[i]);
    }
    this.weights[row] = total;
  }
}
