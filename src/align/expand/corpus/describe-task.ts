// Turns the context sums and the spelling of words into the rows that the map takes.
import { measureRows, multiply } from "../../../math/products.js";
import { defineTask } from "../../../runtime/pool.js";
import { DenseRows, type SentMatrix } from "../../../storage/dense-rows.js";
import type { ContextSums } from "./contexts.js";
import { NEIGHBORS, type SpellingIndex, SpellingSearch } from "./spelling.js";

/** The lengths of the window, the left, the right and the document in a row. */
const PART_LENGTHS = [1.4, 0.6, 0.6, 0.7];
export const SPELLING_SCALE = 1.5;
/** Weights that add up to less than this are too weak a likeness to be taken in full. */
const WEAK_SPELLING = 0.05;

const SHORT_CODE = /^\w{1,4}$|^(?=.*\d)\w{5}$/;

export interface DescribeJob {
  readonly sums: ContextSums;
  readonly base: SentMatrix;
  readonly mean: Float32Array;
  readonly index: SpellingIndex;
  readonly slots: readonly number[];
  readonly words: readonly string[];
  readonly counts: readonly number[];
  /** Each word's own row, or -1. */
  readonly ownRows: readonly number[];
  readonly out: SentMatrix;
}

function copyContexts({ values, widths }: ContextSums, slot: number, width: number, row: Float32Array): void {
  for (let part = 0, from = slot * width, at = 0; part < widths.length; part++) {
    let square = 1e-20;
    for (let i = from; i < from + widths[part]; i++) square += values[i] * values[i];
    const scale = PART_LENGTHS[part] / Math.sqrt(square);
    for (const end = from + widths[part]; from < end; ) row[at++] = scale * values[from++];
  }
}

/**
 * A new name may look like any word, so the contexts of a frequent one count for more. Hiragana only spell a sound, and
 * a short code such as TRF2 says little by its letters.
 */
function trustInSpelling(word: string, count: number): number {
  return (1 + count / 20) ** -0.4 * (/^[ぁ-ゖ]+$/.test(word) ? 0.7 : SHORT_CODE.test(word) ? 0.5 : 1);
}

/** Returns the summed weight of each word's spelling neighbours. */
export function describeWords({
  sums,
  mean,
  index,
  slots,
  words,
  counts,
  ownRows,
  ...sent
}: DescribeJob): Float32Array {
  const [base, out] = [DenseRows.received(sent.base), DenseRows.received(sent.out)];
  const search = new SpellingSearch(index);
  const width = out.dim - base.dim;
  const [terms, factors] = [new Float32Array((NEIGHBORS + 1) * base.dim), new Float32Array(NEIGHBORS + 1)];
  terms.set(mean);
  return Float32Array.from(slots, (slot, place) => {
    const row = out.row(place) as Float32Array;
    copyContexts(sums, slot, width, row);
    const found = search.find(words[place], ownRows[place]);
    let total = 0;
    for (let at = 0; at < found; at++) total += search.weights[at];
    const scale = (SPELLING_SCALE * trustInSpelling(words[place], counts[place])) / (total + WEAK_SPELLING);
    const filled = terms.subarray(0, (found + 1) * base.dim);
    for (let at = 0; at < found; at++) filled.set(base.row(search.rows[at]), (at + 1) * base.dim);
    const { squares } = measureRows(filled, mean);
    factors[0] = -scale * total;
    for (let at = 1; at <= found; at++) factors[at] = (scale * search.weights[at - 1]) / (Math.sqrt(squares[at]) || 1);
    row.set(multiply(factors.subarray(0, found + 1), filled, found + 1), width);
    return total;
  });
}

export const describeTask = defineTask(import.meta.url, describeWords);
