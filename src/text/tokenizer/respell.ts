import { normalizeText } from "./normalize.js";
import type { TextSettings } from "./options.js";
import { JOINER, type Phrase } from "./phrases.js";
import { prepareSplitters, type Splitter, tokensOf } from "./splitter.js";

const ENDING = /^\p{sc=Hiragana}{1,3}$/u;
const LONGEST_QUERY = 1000;

/**
 * Returns a function that spells a query word as training would have: 食べました as 食べる, ＰＣ as PC, and new york as
 * new_york, which is also how published files spell their phrases.
 */
export function respeller(settings?: TextSettings, phrases?: readonly Phrase[]): (word: string) => string {
  let splitter: Splitter | undefined;
  return (word) => {
    const plain = (settings ? normalizeText(word, settings) : word).trim().replace(/ +/g, JOINER);
    if (settings?.tokenizer !== "japanese" || !(settings.lemma || phrases) || word.length > LONGEST_QUERY) return plain;
    splitter ??= prepareSplitters({ ...settings, pos: undefined }, 1, phrases)[0];
    const [stem = plain, ...endings] = tokensOf(splitter, word);
    return endings.every((ending) => settings.lemma && ENDING.test(ending)) ? stem : plain;
  };
}
