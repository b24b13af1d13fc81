import { OptionError } from "../../errors.js";
import { normalizeText } from "./normalize.js";
import type { TextChoices, TextSettings } from "./options.js";
import { UNSPACED_SCRIPTS } from "./words.js";

const JAPANESE_OPTIONS = ["lemma", "pos", "tags", "mecabDictionary", "userDictionary"] as const;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "u");
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
const HAN = /\p{sc=Han}/u;
const ATTACHED_PUNCTUATION = /[\p{L}\p{M}]{2}[,.;:!?)"”»।]+$|^[("“«¿¡]+\p{L}/u;
const LONE_PUNCTUATION = /^[,.;:!?()"。、]$/;

const VOCABULARY_SAMPLE = 5000;

const totalLength = (tokens: readonly string[]) => tokens.reduce((sum, token) => sum + token.length, 0);

/** The tokenizer that a sample of text needs. */
export function guessTokenizer(text: string): TextSettings["tokenizer"] {
  const sample = normalizeText(text, { normalize: true, lowercase: false });
  const tokens = sample.split(/[ \t\n]+/).filter(Boolean);
  const unspaced = tokens.filter((token) => UNSPACED.test(token));
  if (totalLength(unspaced) > 0.05 * totalLength(tokens)) {
    const lines = sample.split("\n").filter((line) => UNSPACED.test(line)).length;
    // Segmented Japanese and Chinese words average under two characters, and Thai ones about four.
    const longestMean = KANA.test(sample) || HAN.test(sample) ? 4.5 : 8;
    const isSegmented = totalLength(unspaced) < longestMean * unspaced.length && unspaced.length > 1.5 * lines;
    const withKana = totalLength(unspaced.filter((token) => KANA.test(token)));
    if (!isSegmented) return withKana > 0.2 * totalLength(unspaced) ? "japanese" : "words";
  }
  const attached = tokens.filter((token) =>
    ATTACHED_PUNCTUATION.test(token.length > 60 ? token.slice(-60) : token),
  ).length;
  const alone = tokens.filter((token) => LONE_PUNCTUATION.test(token)).length;
  return attached > 0.02 * tokens.length && attached > alone ? "words" : "whitespace";
}

/** The option, if any, that only the Japanese analyser can serve. Refuses it beside another tokenizer. */
export function japaneseOption(choices: TextChoices & { tags?: boolean }): string | undefined {
  const name = JAPANESE_OPTIONS.find((option) => choices[option]);
  if (name && choices.tokenizer !== "auto" && choices.tokenizer !== "japanese") {
    throw new OptionError(`\`${name}\` needs \`tokenizer: "japanese"\`, not ${choices.tokenizer}.`, {
      code: "CONFLICTING_OPTIONS",
    });
  }
  return name;
}

/** Settles `auto` from a sample of the text. */
export function chooseTokenizer(choices: TextChoices, sample: string): TextSettings["tokenizer"] {
  const asked = japaneseOption(choices) ? "japanese" : choices.tokenizer;
  return asked === "auto" ? guessTokenizer(sample) : asked;
}

/** The tokenizer that suits a vocabulary. Japanese has kana among its words, and Chinese has none. */
export function tokenizerForWords(words: readonly string[]): TextSettings["tokenizer"] {
  const step = Math.ceil(words.length / VOCABULARY_SAMPLE);
  const sample = Array.from({ length: words.length / step }, (_, index) => words[index * step]);
  const unspaced = sample.filter((word) => UNSPACED.test(word));
  const withKana = unspaced.filter((word) => KANA.test(word));
  return withKana.length > 0.1 * unspaced.length && withKana.length > 0.01 * sample.length ? "japanese" : "words";
}
