/** A slot holds the first id, the id of what stands between, the last id, and the count. */
const SLOT = 4;
const FIRST_SLOTS = 2 ** 14;
/** As gensim's max_vocab_size. The table then takes 1 GB. */
const MOST_PAIRS = 40e6;

/** Counts pairs of word ids. Past its limit it forgets the rarest, as word2phrase does. */
export class PairCounts {
  size = 0;
  /** Pairs of this count or less have been forgotten at some time. */
  forgotten = 0;
  #slots = new Uint32Array(SLOT * FIRST_SLOTS);

  add(first: number, between: number, last: number, count = 1): void {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const hash = Math.imul(
      Math.imul(first, 0x9e3779b1) ^ Math.imul(between, 0x85ebca6b) ^ (last << 15) ^ last,
      0xc2b2ae35,
    );
    let at = (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 2) & mask & -SLOT;
    while (slots[at + 3] !== 0 && (slots[at] !== first || slots[at + 2] !== last || slots[at + 1] !== between))
      at = (at + SLOT) & mask;
    const isNew = slots[at + 3] === 0;
    slots[at + 3] += count;
    if (!isNew) return;
    slots[at] = first;
    slots[at + 1] = between;
    slots[at + 2] = last;
    if (++this.size > MOST_PAIRS) this.#rebuild(slots.length, ++this.forgotten);
    else if (this.size * SLOT > 0.65 * slots.length) this.#rebuild(Math.min(4 * slots.length, SLOT * 2 ** 26), 0);
  }

  forEach(visit: (first: number, between: number, last: number, count: number) => void, slots = this.#slots): void {
    for (let at = 0; at < slots.length; at += SLOT)
      if (slots[at + 3] !== 0) visit(slots[at], slots[at + 1], slots[at + 2], slots[at + 3]);
  }

  #rebuild(length: number, floor: number): void {
    const old = this.#slots;
    this.#slots = new Uint32Array(length);
    this.size = 0;
    this.forEach((first, between, last, count) => {
      if (count > floor) this.add(first, between, last, count);
    }, old);
  }
}
