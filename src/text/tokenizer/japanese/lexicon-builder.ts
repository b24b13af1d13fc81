// Gathers entries as bytes, so that millions of them need no strings or objects, and writes MeCab's .dic file.
import { InputError } from "../../../errors.js";
import { byteSize, grouped, quoted } from "../../../wording.js";
import { buildDoubleArray } from "./double-array.js";
import { ENTRY_BYTES, type Entry, lexiconHeader, type MatrixShape } from "./lexicon.js";

/** A value of the trie has 23 bits for the first entry of a word, and 8 for their number. */
const [MOST_ENTRIES, MOST_HOMOGRAPHS] = [2 ** 23 - 1, 255];
const MOST_TEXT_BYTES = 2 ** 31;
const CHUNK_BYTES = 2 ** 22;

/** Strings, one after the other. */
class Texts {
  bytes = Buffer.allocUnsafeSlow(2 ** 12);
  starts = new Uint32Array(2 ** 8);
  count = 0;

  add(text: string): void {
    const end = this.starts[this.count];
    if (end + 3 * text.length > this.bytes.length) {
      if (end + 3 * text.length > MOST_TEXT_BYTES)
        throw overLimit(`${byteSize(MOST_TEXT_BYTES)} of text`, MOST_TEXT_BYTES);
      // Pages that stay untouched take no RAM, so large steps cost nothing and spare copies.
      const larger = Buffer.allocUnsafeSlow(Math.min(MOST_TEXT_BYTES, 16 * (end + 3 * text.length)));
      this.bytes.copy(larger, 0, 0, end);
      this.bytes = larger;
    }
    this.starts = withRoom(this.starts, this.count + 2);
    this.starts[++this.count] = end + this.bytes.write(text, end, 3 * text.length);
  }

  at(index: number): Buffer {
    return this.bytes.subarray(this.starts[index], this.starts[index + 1]);
  }
}

function withRoom(values: Uint32Array<ArrayBuffer>, length: number): Uint32Array<ArrayBuffer> {
  if (length <= values.length) return values;
  const larger = new Uint32Array(4 * length);
  larger.set(values);
  return larger;
}

function overLimit(what: string, limit: number): InputError {
  return new InputError(`A dictionary may have ${what}, and this one has more. Split it into two.`, {
    code: "OVER_LIMIT",
    limit,
  });
}

export class LexiconBuilder {
  readonly shape: MatrixShape;
  readonly #surfaces = new Texts();
  readonly #features = new Texts();
  /** For each entry, its first eight bytes in the file: the two ids, and the cost. */
  #numbers = new Uint32Array(2 ** 8);

  constructor(shape: MatrixShape) {
    this.shape = shape;
  }

  get size(): number {
    return this.#surfaces.count;
  }

  add({ surface, leftId, rightId, cost, feature }: Entry): void {
    const at = 2 * this.size;
    if (this.size === MOST_ENTRIES) throw overLimit(`${grouped(MOST_ENTRIES)} entries`, MOST_ENTRIES);
    this.#numbers = withRoom(this.#numbers, at + 2);
    this.#numbers[at] = leftId | (rightId << 16);
    this.#numbers[at + 1] = cost << 16;
    this.#surfaces.add(surface);
    this.#features.add(feature);
  }

  /** The file, in pieces. Entries of one surface keep their order, which decides between equal costs. */
  *file({ isUser }: { isUser: boolean }): Generator<Uint8Array> {
    const [{ size }, surfaces, { bytes, starts }] = [this, this.#surfaces, this.#features];
    const { trie, order } = buildDoubleArray(
      { bytes: surfaces.bytes, starts: surfaces.starts.subarray(0, size + 1) },
      (first, end, key) => {
        if (end - first <= MOST_HOMOGRAPHS) return 256 * first + end - first;
        const word = surfaces.at(key).toString();
        throw new InputError(
          `A dictionary may have ${MOST_HOMOGRAPHS} entries for one word, and ${quoted(word)} has more.`,
          { code: "OVER_LIMIT", word, limit: MOST_HOMOGRAPHS },
        );
      },
    );
    const entries = new Uint32Array((size * ENTRY_BYTES) / 4);
    let featureBytes = 0;
    for (let place = 0; place < size; place++) {
      const key = order[place];
      entries[4 * place] = this.#numbers[2 * key];
      entries[4 * place + 1] = this.#numbers[2 * key + 1];
      entries[4 * place + 2] = featureBytes;
      featureBytes += starts[key + 1] - starts[key] + 1;
    }
    yield lexiconHeader(isUser, size, this.shape, [trie.byteLength, entries.byteLength, featureBytes]);
    yield new Uint8Array(trie.buffer, 0, trie.byteLength);
    yield new Uint8Array(entries.buffer);
    for (let place = 0; place < size; ) {
      const start = entries[4 * place + 2];
      let end = place + 1;
      while (end < size && entries[4 * end + 2] - start < CHUNK_BYTES) end++;
      // Its zeros end the features.
      const chunk = Buffer.alloc((end < size ? entries[4 * end + 2] : featureBytes) - start);
      for (; place < end; place++)
        bytes.copy(chunk, entries[4 * place + 2] - start, starts[order[place]], starts[order[place] + 1]);
      yield chunk;
    }
  }
}
