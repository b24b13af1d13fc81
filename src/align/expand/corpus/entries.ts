// Sorts the words of a corpus into the base's own, other spellings of those, new words, and debris.
import type { Embedding } from "../../../embedding/embedding.js";
import { foldSpelling, variantFinder } from "../../../embedding/variants.js";
import type { ReadCorpus } from "./read.js";

const LONGEST_WORD = 48;
const ADDRESS = /:\/\/|^www\.|.@.|\.(?:com|org|net|edu|gov|jp|html?|php|jpe?g|png|gif|pdf)\b/i;
/** Long numbers and codes, a character that is held down, and control characters or broken text. */
const NOISE = /\d{5}|(?:\d[.,:/-]?){6}|(?:\d+[a-z]+){4}|(\D)\1{4}|[\p{Cc}\p{Zs}\ufffd]/iu;
const HAS_SUBSTANCE = /[\p{L}\p{Extended_Pictographic}](?<!ー)/u;

/** A word of the corpus, in all its spellings. */
export interface Entry {
  readonly word: string;
  count: number;
  /** Its row, if the base has it. */
  readonly row?: number;
  /** Whether the row is the base's own, and not one that an earlier expansion added. */
  readonly isOwn: boolean;
}

export interface Entries {
  /** The most frequent first. */
  readonly all: readonly Entry[];
  /** By id. Debris has none. */
  readonly entryOf: readonly (Entry | undefined)[];
  /** Each spelling that is not its entry's, with the entry's. */
  readonly aliases: Map<string, string>;
  readonly leftOut: { words: number; tokens: number };
}

/** Single marks and short numbers count as words where the base has such words. */
export function isWord(word: string, { hasMarks = false, hasNumbers = false } = {}): boolean {
  if (word.length > LONGEST_WORD || ADDRESS.test(word) || NOISE.test(word)) return false;
  if (HAS_SUBSTANCE.test(word)) return true;
  return /\p{N}/u.test(word) ? hasNumbers : hasMarks && /^[\p{P}\p{S}]$/u.test(word);
}

/** What `isVouchedFor` is a word, whatever it looks like. */
export function sortWords(
  base: Embedding,
  { words, counts }: ReadCorpus,
  isVouchedFor: (word: string) => boolean,
): Entries {
  const findVariant = variantFinder(base.vocabulary);
  const hasAny = (...some: string[]) => some.some((word) => base.vocabulary.find(word) !== undefined);
  const kinds = { hasMarks: hasAny(",", "、"), hasNumbers: hasAny("2", "10") };
  const byKey = new Map<string | number, Entry>();
  const entryOf = Array<Entry | undefined>(words.length).fill(undefined);
  const aliases = new Map<string, string>();
  const leftOut = { words: 0, tokens: 0 };
  // Among the spellings of a new word, the most frequent comes first and so names it.
  for (const id of [...words.keys()].slice(1).sort((a, b) => counts[b] - counts[a])) {
    const word = words[id];
    const row = base.rowInText(word) ?? findVariant(word);
    if (row === undefined && !isWord(word, kinds) && !isVouchedFor(word)) {
      leftOut.words++;
      leftOut.tokens += counts[id];
      continue;
    }
    const key = row ?? foldSpelling(word);
    const entry = byKey.get(key) ?? {
      word: row === undefined ? word : base.words[row],
      count: 0,
      row,
      isOwn: row !== undefined && !base.isAdded(row),
    };
    byKey.set(key, entry);
    entry.count += counts[id];
    entryOf[id] = entry;
    if (entry.word !== word) aliases.set(word, entry.word);
  }
  return { all: [...byKey.values()].sort((a, b) => b.count - a.count), entryOf, aliases, leftOut };
}
