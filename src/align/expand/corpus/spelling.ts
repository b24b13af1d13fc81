// Finds the base's words that are spelt like a word, by the character n-grams that they share.
import { allocate } from "../../../storage/blocks.js";

/** An n-gram of more words than this says nothing of a word's meaning. */
const MOST_HOLDERS = 200;
/** A little more, since a bucket can hold several n-grams. */
const BUCKET_POSTINGS = MOST_HOLDERS + 16;
export const NEIGHBORS = 32;
const TABLE_SLOTS = 8192;
const EDGE = 1;

/** A hash table from n-grams to rows, which threads share. */
export interface SpellingIndex {
  /** Where each bucket starts among the postings. Their number is a power of two. */
  readonly starts: Uint32Array;
  /** Pairs of an n-gram's hash, and a row with its number of n-grams in the low byte. */
  readonly postings: Uint32Array;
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

/** The index leaves out most n-grams that none of the `queries` has, and those that too many rows have. */
export function indexSpellings(
  words: readonly string[],
  rows: readonly number[],
  queries: readonly string[],
): SpellingIndex {
  const isAsked = new Int32Array(2 ** 18);
  let asked = 2;
  for (const query of queries)
    for (let at = hashGrams(query) - 1; at >= 0; at--, asked++) isAsked[grams[at] >>> 14] |= 1 << (grams[at] >>> 9);
  const starts = allocate(2 ** Math.ceil(Math.log2(asked / 2)) + 1, Uint32Array);
  const forEachPosting = (visit: (bucket: number, hash: number, holder: number) => void) => {
    for (const row of rows) {
      const size = hashGrams(words[row]);
      for (let at = 0; at < size; at++)
        if (isAsked[grams[at] >>> 14] & (1 << (grams[at] >>> 9)))
          visit(bucketOf(grams[at], starts), grams[at], 256 * row + Math.min(255, size));
    }
  };
  forEachPosting((bucket) => starts[bucket]++);
  const isFull = new Uint8Array(starts.length);
  for (let bucket = 0, end = 0; bucket < starts.length; bucket++) {
    if (starts[bucket] > BUCKET_POSTINGS) isFull[bucket] = 1;
    else end += starts[bucket];
    starts[bucket] = end;
  }
  const postings = allocate(2 * starts[starts.length - 1], Uint32Array);
  forEachPosting((bucket, hash, holder) => {
    if (isFull[bucket]) return;
    const place = 2 * --starts[bucket];
    postings[place] = hash;
    postings[place + 1] = holder;
  });
  return { starts, postings };
}

/** Finds the rows that are spelt most like a word. All its arrays are small, so that they stay in the cache. */
export class SpellingSearch {
  /** The results of the last `find`, the best first. */
  readonly rows = new Uint32Array(NEIGHBORS + 1);
  readonly weights = new Float32Array(NEIGHBORS + 1);
  readonly #index: SpellingIndex;
  readonly #holders = new Uint32Array(BUCKET_POSTINGS);
  /** A hash table of the candidates: each one's posting, its summed rarity, and how many n-grams it shares. */
  readonly #keys = new Uint32Array(TABLE_SLOTS);
  readonly #rarities = new Float32Array(TABLE_SLOTS);
  readonly #shared = new Uint8Array(TABLE_SLOTS);
  readonly #used = new Uint32Array(TABLE_SLOTS / 2);

  constructor(index: SpellingIndex) {
    this.#index = index;
  }

  /** Returns how many it found. The word's `own` row is left out. */
  find(word: string, own: number): number {
    const size = hashGrams(word);
    const candidates = this.#gather(size, own);
    const [keys, rarities, shared, { rows, weights }] = [this.#keys, this.#rarities, this.#shared, this];
    let found = 0;
    for (let candidate = 0; candidate < candidates; candidate++) {
      const slot = this.#used[candidate];
      // One rare n-gram in two long words is a coincidence, so Dice's coefficient counts too.
      const weight = (rarities[slot] * 2 * shared[slot]) / (size + (keys[slot] & 255));
      let place = found;
      for (; place > 0 && weights[place - 1] < weight; place--) {
        weights[place] = weights[place - 1];
        rows[place] = rows[place - 1];
      }
      weights[place] = weight;
      rows[place] = keys[slot] >>> 8;
      found = Math.min(NEIGHBORS, found + 1);
      keys[slot] = 0;
      rarities[slot] = 0;
      shared[slot] = 0;
    }
    return found;
  }

  #gather(size: number, own: number): number {
    const [{ starts, postings }, holders, keys, used] = [this.#index, this.#holders, this.#keys, this.#used];
    let candidates = 0;
    for (let gram = 0; gram < size && candidates + MOST_HOLDERS <= used.length; gram++) {
      const bucket = bucketOf(grams[gram], starts);
      let count = 0;
      for (let at = 2 * starts[bucket], end = 2 * starts[bucket + 1]; at < end; at += 2)
        if (postings[at] === grams[gram] && postings[at + 1] >>> 8 !== own) holders[count++] = postings[at + 1];
      for (let at = 0; at < count && count <= MOST_HOLDERS; at++) {
        let slot = (Math.imul(holders[at], 0x9e3779b1) >>> 16) % TABLE_SLOTS;
        while (keys[slot] !== 0 && keys[slot] !== holders[at]) slot = (slot + 1) % TABLE_SLOTS;
        if (keys[slot] === 0) used[candidates++] = slot;
        keys[slot] = holders[at];
        this.#rarities[slot] += 1 / (count + 2);
        this.#shared[slot]++;
      }
    }
    return candidates;
  }
}
