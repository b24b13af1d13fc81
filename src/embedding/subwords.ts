// Character n-grams, as in fastText (Bojanowski, Grave, Joulin and Mikolov 2017).
import { addScaled, type Vector } from "../math/vector.js";
import type { DenseRows } from "../storage/dense-rows.js";

export const MAX_BUCKETS = 2 ** 27;

export interface NgramRule {
  /** In characters, with the marks < and > that stand around the word. */
  readonly shortest: number;
  readonly longest: number;
  readonly buckets: number;
}

/** fastText's word for the end of a line, which has no n-grams. */
export const LINE_END = "</s>";

/** The bucket of each n-gram of a word, given as text or in its file's own bytes. */
export function bucketsOf(word: string | Buffer, { shortest, longest, buckets }: NgramRule): number[] {
  if (word === LINE_END) return [];
  const bytes =
    typeof word === "string" ? Buffer.from(`<${word}>`) : Buffer.from(`<${word.toString("latin1")}>`, "latin1");
  const continues = (at: number) => at < bytes.length && (bytes[at] & 0xc0) === 0x80;
  const found: number[] = [];
  for (let start = 0; start < bytes.length; start++) {
    if (continues(start)) continue;
    let hash = 0x811c9dc5 | 0;
    for (let end = start, size = 1; end < bytes.length && size <= longest; size++) {
      // FNV-1a, but on signed bytes, as fastText has it.
      do hash = Math.imul(hash ^ ((bytes[end++] << 24) >> 24), 16777619);
      while (continues(end));
      const isMark = size === 1 && (start === 0 || end === bytes.length);
      if (size >= shortest && !isMark) found.push((hash >>> 0) % buckets);
    }
  }
  return found;
}

/** The vectors of n-grams. Most buckets are used by no word of a vocabulary, so a table may leave those out as zeros. */
export class Subwords {
  readonly rule: NgramRule;
  readonly table: DenseRows;
  /** The bucket of each row, unless every bucket has a row. */
  readonly buckets?: Uint32Array;
  /** Each bucket's row plus 1. */
  #rows?: Uint32Array;

  constructor(rule: NgramRule, table: DenseRows, buckets?: Uint32Array) {
    this.rule = rule;
    this.table = table;
    this.buckets = buckets;
  }

  /** Such as "3-6". */
  get lengths(): string {
    return `${this.rule.shortest}-${this.rule.longest}`;
  }

  /** -1 for a bucket that has no row. */
  rowOf(bucket: number): number {
    if (!this.buckets) return bucket;
    if (!this.#rows) {
      this.#rows = new Uint32Array(this.rule.buckets);
      for (let row = 0; row < this.buckets.length; row++) this.#rows[this.buckets[row]] = row + 1;
    }
    return this.#rows[bucket] - 1;
  }

  /** Turns a word's own row into its vector, in place: the mean of that row and of its n-grams' rows. */
  toVector(own: Vector, word: string | Buffer): void {
    const buckets = bucketsOf(word, this.rule);
    this.#add(own, buckets, 1);
    for (let i = 0; i < own.length; i++) own[i] /= buckets.length + 1;
  }

  /** The inverse of `toVector`. */
  toOwnRow(vector: Vector, word: string): void {
    const buckets = bucketsOf(word, this.rule);
    addScaled(vector, vector, buckets.length);
    this.#add(vector, buckets, -1);
  }

  /** For a word outside the vocabulary: the mean of its n-grams' rows, if it has any n-grams. */
  guess(word: string): Float32Array | undefined {
    const buckets = bucketsOf(word, this.rule);
    if (buckets.length === 0 || word === "") return undefined;
    const vector = new Float32Array(this.table.dim);
    this.#add(vector, buckets, 1 / buckets.length);
    return vector;
  }

  #add(vector: Vector, buckets: readonly number[], scale: number): void {
    for (const bucket of buckets) {
      const row = this.rowOf(bucket);
      if (row < 0) continue;
      const values = this.table.row(row);
      for (let i = 0; i < vector.length; i++) vector[i] += scale * values[i];
    }
  }
}

/** Reads "3-6", or "5" for one length. */
export function parseLengths(text: string): Pick<NgramRule, "shortest" | "longest"> | undefined {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  const [shortest, longest] = [Number(first), Number(last)];
  return shortest >= 1 && longest >= shortest ? { shortest, longest } : undefined;
}
