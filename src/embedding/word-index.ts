/** Random, so that no file can be made to fill one chain. */
const SALT = (Math.random() * 2 ** 32) | 0;

function hashOf(word: string): number {
  let hash = SALT;
  for (let at = 0; at < word.length; at++) {
    hash = Math.imul(hash ^ word.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Finds the rows of a list of words. It builds several times as fast as a `Map`, in a fraction of the memory. */
export class WordIndex {
  readonly #words: readonly string[];
  /** Pairs of a hash and its row plus 1. */
  #slots: Int32Array;
  #size = 0;

  /** Of equal words, the first is found. The list may grow if `add` is told. */
  constructor(words: readonly string[]) {
    this.#words = words;
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(3 * words.length + 16)));
    for (let row = 0; row < words.length; row++) this.add(words[row], row);
  }

  find(word: string): number | undefined {
    const row = this.#slots[this.#slotOf(word, hashOf(word)) + 1];
    return row === 0 ? undefined : row - 1;
  }

  /** Returns false, and adds nothing, if the word has a row already. */
  add(word: string, row: number): boolean {
    const hash = hashOf(word);
    const slot = this.#slotOf(word, hash);
    if (this.#slots[slot + 1] !== 0) return false;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = row + 1;
    if (3 * ++this.#size > this.#slots.length) this.#grow();
    return true;
  }

  #slotOf(word: string | undefined, hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] !== 0 && (slots[slot] !== hash || this.#words[slots[slot + 1] - 1] !== word))
      slot = (slot + 2) & mask;
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const slot = this.#slotOf(undefined, old[from]);
      this.#slots[slot] = old[from];
      this.#slots[slot + 1] = old[from + 1];
    }
  }
}
