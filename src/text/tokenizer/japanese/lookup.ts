// What a dictionary says of single words, out of any context.
import type { TextSettings } from "../options.js";
import { findValue } from "./double-array.js";
import { entriesOf } from "./lexicon.js";
import { findDictionary } from "./system-dictionary.js";

export interface WordEntry {
  /** The part of speech and its finer kinds, with commas between. */
  readonly tags: string;
  /** In kana. Absent for an inflected form. */
  readonly reading?: string;
}

/** Finds the entries of a word, the likeliest first. */
export function openLookup({ mecabDictionary }: TextSettings): (word: string) => WordEntry[] {
  const { system, lemmaField } = findDictionary(mecabDictionary, true);
  return (word) =>
    entriesOf(system, findValue(system.trie, Buffer.from(word)) ?? 0)
      .sort((a, b) => a.cost - b.cost)
      .map(({ feature }) => {
        const fields = feature.split(",");
        // Every known layout has the reading after the base form.
        return {
          tags: fields.slice(0, 4).join(),
          reading: fields[lemmaField] === word ? fields[lemmaField + 1] : undefined,
        };
      });
}
