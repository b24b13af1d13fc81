// Finds the row of a word that an embedding has in another spelling.
import { foldCaseAndWidth } from "../text/tokenizer/normalize.js";
import type { Vocabulary } from "./vocabulary.js";

const PLAIN = /^[a-z0-9_.,\-ぁ-ゖァ-ヺー\u4e00-\u9fff]*$/;

/** `foldCaseAndWidth`, with typographic apostrophes made plain. */
export function foldSpelling(word: string): string {
  return PLAIN.test(word) ? word : foldCaseAndWidth(word).replaceAll("’", "'");
}

/** Tries other letter cases and widths, masked digits as in word2vec's ## and SENNA's 00, and a possessive's noun. */
export function variantFinder(vocabulary: Vocabulary): (word: string) => number | undefined {
  const folded = new Map<string, number>();
  for (let row = vocabulary.words.length - 1; row >= 0; row--) {
    const key = foldSpelling(vocabulary.words[row]);
    if (key !== vocabulary.words[row]) folded.set(key, row);
  }
  const has = (word: string) => vocabulary.find(word) !== undefined;
  const mask = ["12", "25", "100"].some(has) ? undefined : ["#", "0"].find((digit) => has(digit + digit));
  const find = (key: string) => {
    const row = Math.min(vocabulary.find(key) ?? Infinity, folded.get(key) ?? Infinity);
    return row < Infinity ? row : undefined;
  };
  return (word) => {
    const key = foldSpelling(word);
    return (
      find(key) ??
      (mask && /\d/.test(key) ? find(key.replace(/\d/g, mask)) : undefined) ??
      (key.endsWith("'s") ? find(key.slice(0, -2)) : undefined)
    );
  };
}
