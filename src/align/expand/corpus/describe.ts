// Turns the context sums, the form and the spelling of words into the rows that the map takes.
import { measureRows, multiply } from "../../../math/products.js";
import { copyBytes } from "../../../runtime/node/platform.js";
import { DenseRows, type SentMatrix } from "../../../storage/dense-rows.js";
import type { ContextSums } from "./contexts.js";
import { describeForm, FORM_DIM } from "./form.js";
import { NEIGHBORS, type SpellingIndex, SpellingSearch } from "./spelling.js";

/** The lengths of the window, the left, the right and the document in a row. */
const PART_LENGTHS = [1.3, 0.6, 0.6, 0.8];
export const SPELLING_SCALE = 1.5;
/** Weights that add up to less than this are too weak a likeness to be taken in full. */
const WEAK_SPELLING = 0.05;
const TILE_ROWS = 128;

const SHORT_CODE = /^\w{1,4}$|^(?=.*\d)\w{5}$/;

/** What any word is described from. */
export interface Evidence {
  readonly sums: ContextSums;
  readonly base: SentMatrix;
  /** Of the base's unit rows. */
  readonly mean: Float32Array;
  /** Absent if spelling is left out. */
  readonly index?: SpellingIndex;
}

export interface Words {
  readonly slots: readonly number[];
  readonly words: readonly string[];
  /** The spellings that script, length and ending are taken from. */
  readonly forms: readonly string[];
  readonly counts: readonly number[];
  /** Each word's own row, or -1. */
  readonly ownRows: readonly number[];
}

/** A row holds the window, the left, the right, the document, the form and the spelling. */
export function rowLayout({ sums: { widths }, base }: Evidence) {
  const document = widths[0] + widths[1] + widths[2];
  const form = document + widths[3];
  return { document, form, spelling: form + FORM_DIM, width: form + FORM_DIM + base.dim };
}

function copyContexts({ values, widths }: ContextSums, start: number, row: Float32Array): void {
  for (let part = 0, from = start, at = 0; part < widths.length; part++) {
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

/** Writes the weighted mean of the centred unit rows that are spelt like a word, and returns their summed weight. */
function spellingDescriber({ mean, index, ...sent }: Evidence) {
  const base = DenseRows.received(sent.base);
  const search = index && new SpellingSearch(index);
  const [terms, factors] = [new Float32Array((NEIGHBORS + 1) * base.dim), new Float32Array(NEIGHBORS + 1)];
  terms.set(mean);
  return (word: string, count: number, ownRow: number, out: Float32Array) => {
    if (!search) return 0;
    const found = search.find(word, ownRow);
    let total = 0;
    for (let at = 0; at < found; at++) total += search.weights[at];
    const scale = (SPELLING_SCALE * trustInSpelling(word, count)) / (total + WEAK_SPELLING);
    const filled = terms.subarray(0, (found + 1) * base.dim);
    for (let at = 0; at < found; at++)
      copyBytes(base.row(search.rows[at]), terms.subarray((at + 1) * base.dim, (at + 2) * base.dim));
    const { squares } = measureRows(filled, mean);
    factors[0] = -scale * total;
    for (let at = 1; at <= found; at++) factors[at] = (scale * search.weights[at - 1]) / (Math.sqrt(squares[at]) || 1);
    out.set(multiply(factors.subarray(0, found + 1), filled, found + 1));
    return total;
  };
}

/**
 * The words' rows, with the strength of each one's spelling, in tiles that share one buffer. A word with no known word
 * near it and none spelt like it gets a row of zeros.
 */
export function* describeInTiles(evidence: Evidence, { slots, words, forms, counts, ownRows }: Words) {
  const { form, spelling, width } = rowLayout(evidence);
  const describeSpelling = spellingDescriber(evidence);
  const tile = new DenseRows(width, [new Float32Array(TILE_ROWS * width)]);
  for (let first = 0; first < slots.length; first += TILE_ROWS) {
    const strengths = slots.slice(first, first + TILE_ROWS).map((slot, place) => {
      const [row, at] = [tile.row(place) as Float32Array, first + place];
      copyContexts(evidence.sums, slot * form, row);
      const strength = describeSpelling(words[at], counts[at], ownRows[at], row.subarray(spelling));
      if (strength > 0 || row.subarray(0, form).some(Boolean))
        describeForm(evidence.index && forms[at], counts[at], row.subarray(form, spelling));
      else row.fill(0);
      return strength;
    });
    yield { first, rows: tile.slice(0, strengths.length), strengths };
  }
}
