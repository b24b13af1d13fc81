// Joins the words of known phrases with "_", on bytes. Each pass takes the longest phrase at the leftmost place, and a
// later pass sees what the earlier ones joined.
import { sharedBuffer } from "../../runtime/node/platform.js";
import { SENTENCE_END, TOKEN_END } from "./chunk.js";

export const JOINER = "_";

export interface Phrase {
  /** Two or more. From the second pass on, a word may be a phrase of an earlier pass. */
  readonly words: readonly string[];
  /** From 1, which is the default. */
  readonly pass?: number;
}

/** A slot has two halves of a 64-bit hash of some words, and what they are. */
const SLOT = 3;
const [STARTS_PHRASE, IS_PHRASE] = [1, 2];

/** Hashes tokens, and looks up all that it has taken since the last reset. */
class Probe {
  low = 0;
  high = 0;

  reset(): void {
    this.low = 0x811c9dc5 | 0;
    this.high = 0x1b873593;
  }

  /** Takes the token at `start`, and returns where it ends. */
  take(bytes: Uint8Array, start: number): number {
    let { low, high } = this;
    let at = start;
    for (; at < bytes.length && bytes[at] < SENTENCE_END; at++) {
      low = Math.imul(low ^ bytes[at], 0x01000193);
      high = Math.imul(((high << 13) | (high >>> 19)) + bytes[at], 0x9e3779b1);
    }
    this.low = Math.imul(low ^ TOKEN_END, 0x01000193);
    this.high = high ^ (high >>> 15);
    return at;
  }

  slotIn(table: Int32Array): number {
    const mask = table.length / SLOT - 1;
    for (let index = this.high & mask; ; index = (index + 1) & mask) {
      const slot = SLOT * index;
      if (table[slot + 2] === 0 || (table[slot] === this.low && table[slot + 1] === this.high)) return slot;
    }
  }
}

/** One table for each pass, which threads share. */
export function phraseTables(phrases: readonly Phrase[]): Int32Array[] {
  const passes = [...new Set(phrases.map(({ pass = 1 }) => pass))].sort((a, b) => a - b);
  const probe = new Probe();
  return passes.map((wanted) => {
    const own = phrases.filter(({ pass = 1 }) => pass === wanted);
    const slots = 2 ** Math.ceil(Math.log2(1.5 * own.reduce((sum, { words }) => sum + words.length, 1)));
    const table = new Int32Array(sharedBuffer(4 * SLOT * slots));
    for (const { words } of own) {
      probe.reset();
      for (const [index, word] of words.entries()) {
        probe.take(Buffer.from(word), 0);
        const slot = probe.slotIn(table);
        table.set(
          [probe.low, probe.high, table[slot + 2] | (index === words.length - 1 ? IS_PHRASE : STARTS_PHRASE)],
          slot,
        );
      }
    }
    return table;
  });
}

/** Works in place, on tokens that have one mark between them. */
export function joinPhrases(bytes: Uint8Array, tables: readonly Int32Array[]): void {
  const probe = new Probe();
  for (const table of tables) {
    for (let start = 0; start < bytes.length; ) {
      probe.reset();
      const firstEnd = probe.take(bytes, start);
      let [end, phraseEnd] = [firstEnd, firstEnd];
      for (let kind = table[probe.slotIn(table) + 2]; kind & STARTS_PHRASE && bytes[end] === TOKEN_END; ) {
        end = probe.take(bytes, end + 1);
        kind = table[probe.slotIn(table) + 2];
        if (kind & IS_PHRASE) phraseEnd = end;
      }
      for (let at = firstEnd; at < phraseEnd; at++) if (bytes[at] === TOKEN_END) bytes[at] = JOINER.charCodeAt(0);
      start = phraseEnd + 1;
    }
  }
}
