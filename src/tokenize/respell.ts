import { normalizeText } from "./normalize.js";
import type { TextSettings } from "./options.js";
import { prepareSplitters, type Splitter, tokensOf } from "./splitter.js";

const ENDING = /^\p{sc=Hiragana}{1,3}$/u;
const LONGEST_QUERY = 1000;

/** Returns a function that spells a query word as training would have: 食べました as 食べる, ＰＣ as PC. */
export function respeller(settings: TextSettings): (word: string) => string {
  let splitter: Splitter | undefined;
  return (word) => {
    const plain = normalizeText(word, settings).trim();
    if (!settings.lemma || word.length > LONGEST_QUERY) return plain;
    splitter ??= prepareSplitters({ ...settings, pos: undefined }, 1)[0];
    const [stem = plain, ...endings] = tokensOf(splitter, word);
    return endings.every((ending) => ENDING.test(ending)) ? stem : plain;
  };
}
