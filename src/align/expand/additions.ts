import type { Embedding } from "../../embedding/embedding.js";
import { WordIndex } from "../../embedding/word-index.js";
import type { Vector } from "../../math/vector.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { Tokenizer } from "../../text/tokenizer/tokenizer.js";

/** Gathers mapped words onto a base, whose own rows are shared and not copied. */
export class Additions {
  readonly #base: Embedding;
  readonly #names: string[];
  readonly #donors: number[];
  readonly #confidences: number[];
  readonly #words: string[] = [];
  readonly #index = new WordIndex(this.#words);
  readonly #blocks: Vector[] = [];
  readonly #replacements = new Map<number, Vector>();

  constructor(base: Embedding) {
    const { provenance } = base.metadata;
    this.#base = base;
    this.#names = [...(provenance?.names ?? [])];
    this.#donors = Array.from(provenance?.donors ?? new Uint8Array(base.size));
    this.#confidences = Array.from(provenance?.confidences ?? new Uint8Array(base.size));
  }

  get refreshed(): number {
    return this.#replacements.size;
  }

  has(word: string): boolean {
    if (this.#index.find(word) !== undefined) return true;
    return this.refreshed > 0 && this.#replacements.has(this.#base.vocabulary.find(word) ?? -1);
  }

  /** Takes the accepted words. One that the base has replaces its row. Returns how many are new. */
  take(
    donor: string,
    words: readonly string[],
    points: DenseRows,
    confidences: readonly number[],
    accepted: (index: number) => boolean,
  ): number {
    const number = this.#names.push(donor);
    let added = 0;
    for (const [index, word] of words.entries()) {
      if (!accepted(index)) continue;
      const old = this.#base.vocabulary.find(word);
      const row = old ?? this.#donors.length;
      this.#donors[row] = number;
      this.#confidences[row] = confidences[index];
      if (old !== undefined) this.#replacements.set(old, points.row(index).slice());
      else {
        this.#index.add(word, this.#words.push(word) - 1);
        // The rows are closed up in place.
        if (added < index) points.row(added).set(points.row(index));
        added++;
      }
    }
    this.#blocks.push(...points.slice(0, added).blocks);
    return added;
  }

  finish(tokenizer: Tokenizer | undefined): Embedding {
    const { vocabulary, size, dim } = this.#base;
    const matrix = DenseRows.from(this.#base.matrix);
    const blocks: Vector[] = [];
    let start = 0;
    for (const [row, vector] of [...this.#replacements].sort(([a], [b]) => a - b)) {
      blocks.push(...matrix.slice(start, row).blocks, vector);
      start = row + 1;
    }
    return this.#base.derive({
      vocabulary: vocabulary.concat(this.#words),
      matrix: new DenseRows(dim, [...blocks, ...matrix.slice(start, size).blocks, ...this.#blocks]),
      provenance: {
        names: this.#names,
        donors: Uint32Array.from(this.#donors),
        confidences: Float32Array.from(this.#confidences),
      },
      tokenizer,
    });
  }
}
