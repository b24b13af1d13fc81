import { InputError } from "../../errors.js";
import { createMemory, instantiate, outOfMemory, PAGE_BYTES } from "../../runtime/kernels.js";
import { layOut } from "../../runtime/layout.js";
import { addressLimit } from "../../runtime/node/address-space.js";
import { counted } from "../../wording.js";
import { MAX_CHUNK_BYTES, type TextChunk } from "../tokenizer/chunk.js";

/** A chunk as ids of a table of its own, with that table's entries. */
export interface EncodedChunk {
  readonly ids: Uint32Array;
  readonly entries: Uint8Array;
  /** For each line that ends in the chunk, where among the ids. */
  readonly lineEnds: Uint32Array;
}

interface WordsKernel {
  entriesEnd: WebAssembly.Global;
  wordCount: WebAssembly.Global;
  lineCount: WebAssembly.Global;
  clear(start: number): void;
  encode(text: number, length: number, splitAtSpaces: boolean, ids: number, lineEnds: number): number;
  merge(other: number, otherEnd: number, ids: number, idCount: number, renumbering: number): void;
}

// Sized for the worst chunk, whose entries take 12 times its bytes. Pages that stay untouched take no RAM.
const { addresses, end: ENTRIES } = layOut({
  input: 12 * MAX_CHUNK_BYTES + 32,
  ids: 4 * MAX_CHUNK_BYTES + 8,
  lineEnds: 4 * MAX_CHUNK_BYTES + 8,
  renumbering: 2 * MAX_CHUNK_BYTES + 8,
});
const ENTRY_HEAD = 16;
const MAX_ENTRY_BYTES = 2 ** 31;

/** Counts words, and numbers them from 1 in order of first appearance. Id 0 marks the end of a sentence. */
export class WordTable {
  readonly #memory: WebAssembly.Memory;
  readonly #kernel: WordsKernel;

  /** A table for single chunks reserves far fewer addresses than one for a whole corpus. */
  constructor(scope: "chunk" | "corpus") {
    const entryBytes = scope === "chunk" ? 16 * MAX_CHUNK_BYTES : Math.min(MAX_ENTRY_BYTES, addressLimit() / 5);
    // The slots take a quarter of the entries' room.
    this.#memory = createMemory(PAGE_BYTES, { mostBytes: ENTRIES + 1.25 * entryBytes + PAGE_BYTES });
    this.#kernel = instantiate<WordsKernel>("words", this.#memory);
    this.#growing(() => this.#kernel.clear(ENTRIES));
  }

  get size(): number {
    return this.#kernel.wordCount.value;
  }

  /** Empties the table, then counts and numbers the words of one chunk. */
  encodeAlone({ bytes, splitAtSpaces }: TextChunk): EncodedChunk {
    this.#kernel.clear(ENTRIES);
    this.#bytes.set(bytes, addresses.input);
    const idCount = this.#growing(() =>
      this.#kernel.encode(addresses.input, bytes.length, splitAtSpaces, addresses.ids, addresses.lineEnds),
    );
    const lineEnds = new Uint32Array(this.#memory.buffer, addresses.lineEnds, this.#kernel.lineCount.value).slice();
    return { ids: this.#ids(idCount).slice(), entries: this.#bytes.slice(ENTRIES, this.#entriesEnd), lineEnds };
  }

  /** Adds a chunk's counts. Returns its ids as this table numbers them, valid until the next call. */
  merge({ ids, entries }: EncodedChunk): Uint32Array {
    const { input, renumbering } = addresses;
    this.#bytes.set(entries, input);
    this.#ids(ids.length).set(ids);
    this.#growing(() => this.#kernel.merge(input, input + entries.length, addresses.ids, ids.length, renumbering));
    return this.#ids(ids.length);
  }

  /** The kernel traps when it cannot double its memory. */
  #growing<Result>(call: () => Result): Result {
    try {
      return call();
    } catch (cause) {
      const { byteLength } = this.#memory.buffer;
      if (byteLength < MAX_ENTRY_BYTES) throw outOfMemory(Math.max(byteLength, ENTRIES), cause);
      const full = `The table of words is full at ${counted(this.size, "distinct word")}.`;
      throw new InputError(`${full} Take numbers, URLs and other one-off tokens out of the corpus.`, {
        code: "OVER_LIMIT",
        limit: this.size,
        cause,
      });
    }
  }

  /** Each word and its count at the place of its id. */
  list(): { words: string[]; counts: number[] } {
    const [words, counts] = [[""], [0]];
    this.forEach((_, count, spell) => void (words.push(spell()) && counts.push(count)));
    return { words, counts };
  }

  /** Visits each word in order of id. `spell` is lazy because most words are too rare to be kept. */
  forEach(visit: (id: number, count: number, spell: () => string) => void): void {
    const { buffer } = this.#memory;
    const view = new DataView(buffer);
    const text = Buffer.from(buffer);
    const end = this.#entriesEnd;
    let at = ENTRIES;
    const length = () => view.getUint32(at + 12, true);
    const spell = () => text.toString("utf8", at + ENTRY_HEAD, at + ENTRY_HEAD + length());
    for (let id = 1; at < end; at += ENTRY_HEAD + ((length() + 7) & ~7)) visit(id++, view.getFloat64(at, true), spell);
  }

  get #bytes(): Uint8Array {
    return new Uint8Array(this.#memory.buffer);
  }

  get #entriesEnd(): number {
    return this.#kernel.entriesEnd.value >>> 0;
  }

  #ids(count: number): Uint32Array {
    return new Uint32Array(this.#memory.buffer, addresses.ids, count);
  }
}
