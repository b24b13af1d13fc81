// Finds the base's words that are spelt like a word, by the character n-grams that they share.
import { TopK } from "../../../search/top-k.js";
import { allocate } from "../../../storage/blocks.js";

/** An n-gram of more words than this says nothing of a word's meaning. */
const MOST_HOLDERS = 200;
export const NEIGHBORS = 32;
const EDGE = 1;

/** A hash table from n-grams to rows, which threads share. */
export interface SpellingIndex {
  /** Where each bucket starts among the postings. Their number is a power of two. */
  readonly starts: Uint32Array;
  /** Pairs of an n-gram's hash and a row. */
  readonly postings: Uint32Array;
  /** How many n-grams each row has. */
  readonly sizes: Uint16Array;
}

const codes = new Uint16Array(66);
const grams = new Uint32Array(6 * codes.length);

/** Fills `grams`, and returns their number. They have 1 to 4 characters where those are kana or ideographs, else 3 to 6. */
function hashGrams(word: string): number {
  const folded = word.toLowerCase();
  const length = Math.min(folded.length + 2, codes.length);
  let isDense = false;
  for (let at = 1; at < length - 1; at++) {
    codes[at] = folded.charCodeAt(at - 1);
    isDense ||= codes[at] >= 0x3000 && codes[at] < 0xd800;
  }
  codes[0] = EDGE;
  codes[length - 1] = EDGE;
  const [shortest, longest] = isDense ? [1, 4] : [3, 6];
  let count = 0;
  for (let start = 0; start < length; start++) {
    let hash = 0x811c9dc5;
    for (let size = 1; size <= longest && start + size <= length; size++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ codes[start + size - 1], 0x9e3779b1);
      if (size >= shortest && (size > 1 || codes[start] !== EDGE)) grams[count++] = hash;
    }
  }
  return count;
}

const bucketOf = (hash: number, starts: Uint32Array) => (hash >>> 7) & (starts.length - 2);

/** `rows` must rise. */
export function indexSpellings(words: readonly string[], rows: readonly number[]): SpellingIndex {
  const letters = rows.reduce((sum, row) => sum + words[row].length, 1);
  const starts = allocate(2 ** Math.ceil(Math.log2(letters)) + 1, Uint32Array);
  const sizes = allocate((rows.at(-1) ?? -1) + 1, Uint16Array);
  for (const row of rows) {
    sizes[row] = hashGrams(words[row]);
    for (let at = 0; at < sizes[row]; at++) starts[bucketOf(grams[at], starts)]++;
  }
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  const postings = allocate(2 * starts[starts.length - 1], Uint32Array);
  for (const row of rows) {
    for (let at = hashGrams(words[row]) - 1; at >= 0; at--) {
      const place = 2 * --starts[bucketOf(grams[at], starts)];
      postings[place] = grams[at];
      postings[place + 1] = row;
    }
  }
  return { starts, postings, sizes };
}

/** Returns a function that gives the rows that are spelt most like a word, but for its `own`, each with a weight. */
export function spellingSearch({ starts, postings, sizes }: SpellingIndex) {
  const [scores, shared] = [new Float32Array(sizes.length), new Uint16Array(sizes.length)];
  const holders = new Uint32Array(MOST_HOLDERS + 16);
  const touched: number[] = [];
  return (word: string, own: number) => {
    const size = hashGrams(word);
    for (let gram = 0; gram < size; gram++) {
      const bucket = bucketOf(grams[gram], starts);
      if (starts[bucket + 1] - starts[bucket] > holders.length) continue;
      let count = 0;
      for (let at = 2 * starts[bucket], end = 2 * starts[bucket + 1]; at < end; at += 2)
        if (postings[at] === grams[gram] && postings[at + 1] !== own) holders[count++] = postings[at + 1];
      for (let at = 0; at < count && count <= MOST_HOLDERS; at++) {
        if (scores[holders[at]] === 0) touched.push(holders[at]);
        scores[holders[at]] += 1 / (count + 2);
        shared[holders[at]]++;
      }
    }
    const best = new TopK(NEIGHBORS);
    for (const row of touched) {
      // One rare n-gram in two long words is a coincidence, so Dice's coefficient counts too.
      const score = (scores[row] * 2 * shared[row]) / (size + sizes[row]);
      if (score > best.threshold) best.offer(row, score);
      scores[row] = 0;
      shared[row] = 0;
    }
    touched.length = 0;
    return best.best().map(({ row, score }) => ({ row, weight: score }));
  };
}
