import { OptionError } from "../../errors.js";
import { absolutePath } from "../../runtime/node/platform.js";
import { normalizeText } from "./normalize.js";
import type { TextChoices, TextSettings } from "./options.js";
import { UNSPACED_SCRIPTS } from "./words.js";

const JAPANESE_OPTIONS = ["lemma", "pos", "tags", "mecabDictionary", "userDictionary"] as const;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "u");
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
const HAN = /\p{sc=Han}/u;
const ATTACHED_PUNCTUATION = /[\p{L}\p{M}]{2}[,.;:!?)"”»।]+$|^[("“«¿¡]+\p{L}/u;
const LONE_PUNCTUATION = /^[,.;:!?()"。、]$/;

const totalLength = (tokens: readonly string[]) => tokens.reduce((sum, token) => sum + token.length, 0);

function guessTokenizer(sample: string): TextSettings["tokenizer"] {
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

/** Settles `auto` from a sample of the text, and makes the dictionaries' paths hold from any folder. */
export function settleText(choices: TextChoices, sample: string): TextSettings {
  const { lemma, pos, lowercase, normalize, mecabDictionary, userDictionary } = choices;
  const asked = japaneseOption(choices) ? "japanese" : choices.tokenizer;
  const tokenizer =
    asked === "auto" ? guessTokenizer(normalizeText(sample, { normalize: true, lowercase: false })) : asked;
  const paths = {
    mecabDictionary: mecabDictionary && absolutePath(mecabDictionary),
    userDictionary: userDictionary && absolutePath(userDictionary),
  };
  return { tokenizer, lemma, pos, lowercase, normalize, ...paths };
}
