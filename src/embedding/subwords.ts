// Character n-grams, as in fastText (Bojanowski, Grave, Joulin and Mikolov 2017).

import { addScaled, type Vector } from "../compute/vector.js";
import type { RowMatrix } from "./matrix.js";

export interface NgramRule {
  /** In characters, with the marks < and > that stand around the word. */
  readonly shortest: number;
  readonly longest: number;
  readonly buckets: number;
}

export interface Subwords {
  readonly rule: NgramRule;
  /** A row for each bucket. */
  readonly table: RowMatrix;
}

/** fastText's word for the end of a line, which has no n-grams. */
const LINE_END = "</s>";

/** The bucket of each n-gram of a word, given as text or in its file's own bytes. */
export function bucketsOf(word: string | Buffer, { shortest, longest, buckets }: NgramRule): number[] {
  if (word.length === LINE_END.length && String(word) === LINE_END) return [];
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

/** Turns a word's own row into its vector, in place: the mean of that row and of its n-grams' rows. */
export function averageWithNgrams(own: Vector, word: string | Buffer, { rule, table }: Subwords): void {
  const buckets = bucketsOf(word, rule);
  for (const bucket of buckets) addScaled(own, table.row(bucket), 1);
  for (let i = 0; i < own.length; i++) own[i] /= buckets.length + 1;
}

/** The mean of the rows of a word's n-grams, if it has any. */
export function ngramVector(word: string, { rule, table }: Subwords): Float32Array | undefined {
  const buckets = bucketsOf(word, rule);
  if (buckets.length === 0 || word === "") return undefined;
  const vector = new Float32Array(table.dim);
  for (const bucket of buckets) addScaled(vector, table.row(bucket), 1 / buckets.length);
  return vector;
}
