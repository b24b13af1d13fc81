import type { Changes } from "../../embedding/derive.js";
import type { Embedding } from "../../embedding/embedding.js";
import { length, setLength, type Vector } from "../../math/vector.js";
import { DenseRows } from "../../storage/dense-rows.js";

/** Replaced rows that are nearer than this share a block, so that the blocks stay few. */
const LARGEST_GAP = 64;

export interface Offer {
  readonly words: readonly string[];
  readonly points: DenseRows;
  readonly confidences: ArrayLike<number>;
  /** Occurrences in the corpus, for words that come from one. */
  readonly counts?: readonly number[];
}

/** Two estimates of a word share most of their error. This is the part that they do not. */
const INDEPENDENCE = 0.2;

const signalToNoise = (confidence: number) => confidence ** 2 / (1.0001 - confidence ** 2);
/** Squared, because of that shared error. */
const weightOf = (confidence: number) => signalToNoise(confidence) ** 2 + 1e-12;

function jointConfidence(a: number, b: number): number {
  const ratio = signalToNoise(Math.max(a, b)) + INDEPENDENCE * signalToNoise(Math.min(a, b));
  return Math.max(a, b, Math.sqrt(ratio / (1 + ratio)));
}

/** Gathers mapped words onto a base, whose own rows are shared and not copied. */
export class Additions {
  /** How many of the base's own rows are replaced. */
  refreshed = 0;
  readonly #base: Embedding;
  readonly #names: string[];
  readonly #donors: number[];
  readonly #confidences: number[];
  readonly #counts: number[];
  readonly #rows = new Map<string, number>();
  #added: DenseRows;
  readonly #replacements = new Map<number, Vector>();

  constructor(base: Embedding) {
    const { provenance } = base.metadata;
    this.#base = base;
    this.#names = [...(provenance?.names ?? [])];
    this.#donors = Array.from(provenance?.donors ?? new Uint8Array(base.size));
    this.#confidences = Array.from(provenance?.confidences ?? new Uint8Array(base.size));
    this.#counts = Array.from(provenance?.counts ?? new Uint8Array(base.size));
    this.#added = new DenseRows(base.dim, []);
  }

  has(word: string): boolean {
    return (
      this.#rows.has(word) || (this.refreshed > 0 && this.#replacements.has(this.#base.vocabulary.find(word) ?? -1))
    );
  }

  /** Takes the accepted words. One that the base has replaces its row. Returns how many are new. */
  take(donor: string, { words, points, confidences, counts }: Offer, accepted: (index: number) => boolean): number {
    const number = this.#names.indexOf(donor) + 1 || this.#names.push(donor);
    let added = 0;
    for (const [index, word] of words.entries()) {
      if (!accepted(index)) continue;
      const old = this.#base.vocabulary.find(word);
      const row = old ?? this.#donors.length;
      this.#donors[row] = number;
      this.#confidences[row] = confidences[index];
      this.#counts[row] = counts?.[index] ?? 0;
      if (old !== undefined) {
        this.#replacements.set(old, points.row(index).slice());
        this.refreshed++;
      } else {
        this.#rows.set(word, row);
        // The rows are closed up in place.
        if (added < index) points.row(added).set(points.row(index));
        added++;
      }
    }
    this.#added = this.#added.concat(points.slice(0, added));
    return added;
  }

  /** If the word was added before, now or by an earlier run, averages its vector with another. It keeps its origin. */
  improve(word: string, point: Vector, confidence: number, count: number): boolean {
    const { size, vocabulary, matrix } = this.#base;
    const row = this.#rows.get(word) ?? vocabulary.find(word);
    if (row === undefined) return false;
    if (row < size && !this.#replacements.has(row)) this.#replacements.set(row, matrix.row(row).slice());
    const vector = this.#replacements.get(row) ?? this.#added.row(row - size);
    const share = weightOf(confidence) / (weightOf(confidence) + weightOf(this.#confidences[row]));
    const wanted = (1 - share) * length(vector) + share * length(point);
    for (let i = 0; i < vector.length; i++) vector[i] += share * (point[i] - vector[i]);
    setLength(vector, wanted);
    this.#confidences[row] = jointConfidence(this.#confidences[row], confidence);
    this.#counts[row] += count;
    return true;
  }

  #baseRows(): DenseRows {
    const matrix = DenseRows.from(this.#base.matrix);
    const rows = [...this.#replacements.keys()].sort((a, b) => a - b);
    const blocks: Vector[] = [];
    let done = 0;
    for (let first = 0, last = 0; first < rows.length; first = ++last) {
      while (rows[last + 1] - rows[last] <= LARGEST_GAP) last++;
      const copy = DenseRows.copyOf(matrix.slice(rows[first], rows[last] + 1));
      for (const row of rows.slice(first, last + 1))
        copy.row(row - rows[first]).set(this.#replacements.get(row) as Vector);
      blocks.push(...matrix.slice(done, rows[first]).blocks, ...copy.blocks);
      done = rows[last] + 1;
    }
    return new DenseRows(matrix.dim, [...blocks, ...matrix.slice(done, matrix.rowCount).blocks]);
  }

  finish(changes: Changes): Embedding {
    return this.#base.derive({
      vocabulary: this.#base.vocabulary.concat([...this.#rows.keys()]),
      matrix: this.#baseRows().concat(this.#added),
      provenance: {
        names: this.#names,
        donors: Uint32Array.from(this.#donors),
        confidences: Float32Array.from(this.#confidences),
        counts: this.#counts.some(Boolean) ? Float64Array.from(this.#counts) : undefined,
      },
      ...changes,
    });
  }
}
