// Which input rows each word has. Without subwords or freezing, row i is simply word i.
import type { Embedding } from "../../embedding/embedding.js";
import { bucketsOf, type NgramRule } from "../../embedding/subwords.js";

/** Marks a part that must not move. */
const FROZEN = 2 ** 31;

export interface InputRows {
  /** For each row, how often it is used in an epoch. It falls from row to row. */
  readonly uses: Float64Array;
  /** Each word's own row. */
  readonly own: Uint32Array;
  /** The other rows in rising order, and the bucket of each. */
  readonly ngramRows: Uint32Array;
  readonly buckets: Uint32Array;
  /** As kernels/train/subwords.ts reads it. */
  readonly parts?: Uint32Array;
}

/** Only the buckets that some word uses get a row. `kept` has the words' counts after thinning. */
export function planInputRows(
  words: readonly string[],
  kept: Float64Array,
  rule?: NgramRule,
  frozen?: Embedding,
): InputRows {
  const wordCount = words.length;
  if (!rule && !frozen)
    return { uses: kept, own: Uint32Array.from(kept.keys()), ngramRows: new Uint32Array(), buckets: new Uint32Array() };

  // Parts are first numbered as they come: the words, and then the buckets.
  const numberOf = new Uint32Array(rule?.buckets ?? 0);
  const [uses, met, starts] = [Array.from(kept), [] as number[], [wordCount + 1]];
  let parts = new Uint32Array(16 * wordCount);
  let end = wordCount + 1;
  for (const [row, word] of words.entries()) {
    const buckets = rule ? bucketsOf(word, rule) : [];
    if (end + buckets.length >= parts.length) {
      const larger = new Uint32Array(2 * (end + buckets.length));
      larger.set(parts);
      parts = larger;
    }
    parts[end++] = row;
    for (const bucket of buckets) {
      if (numberOf[bucket] === 0) numberOf[bucket] = met.push(bucket) && uses.push(0) - 1;
      uses[numberOf[bucket]] += kept[row];
      parts[end++] = numberOf[bucket];
    }
    starts.push(end);
  }
  parts.set(starts);

  const order = Uint32Array.from(uses.keys()).sort((a, b) => uses[b] - uses[a] || a - b);
  const rowOf = new Uint32Array(order.length);
  for (let row = 0; row < order.length; row++) rowOf[order[row]] = row;
  const isOld = (part: number) => (frozen?.metadata.subwords?.rowOf(met[part - wordCount]) ?? -1) >= 0;
  for (const [row, word] of words.entries()) {
    const isOldWord = frozen?.vocabulary.find(word) !== undefined;
    for (let at = starts[row]; at < starts[row + 1]; at++)
      parts[at] = rowOf[parts[at]] + (isOldWord || (parts[at] >= wordCount && isOld(parts[at])) ? FROZEN : 0);
  }
  return {
    uses: Float64Array.from(order, (part) => uses[part]),
    own: rowOf.slice(0, wordCount),
    ngramRows: rowOf.slice(wordCount).sort(),
    buckets: order.filter((part) => part >= wordCount).map((part) => met[part - wordCount]),
    parts: parts.subarray(0, end),
  };
}
