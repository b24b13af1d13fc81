import { choice, flag, type Option, type Settings, text } from "../../options.js";
import type { Phrase } from "./phrases.js";

export const textOptions = {
  tokenizer: choice("how to split text into words", ["auto", "whitespace", "words", "japanese"], "auto"),
  lemma: flag("replace Japanese words with their base forms"),
  pos: text(
    "keep only these Japanese parts of speech, such as 名詞,動詞 or 名詞-固有名詞",
    "a list with commas between",
  ),
  lowercase: flag("turn letters into lower case"),
  normalize: flag("leave widths, spaces and URLs as they are", true),
  mecabDictionary: text("folder of a MeCab dictionary to use in place of IPADIC", "a path"),
  userDictionary: text("more Japanese words: one a line, or MeCab's CSV or .dic", "a path"),
};

export const phrasesOption: Option<string | readonly Phrase[] | undefined> = {
  ...text("join the phrases that this file lists", "a path, or a list of phrases with their words"),
  accepts: (value) =>
    typeof value === "string" || (Array.isArray(value) && value.every((phrase) => Array.isArray(phrase?.words))),
};

export type TextChoices = Settings<typeof textOptions>;

/** How text became the words of an embedding. The native file stores it. */
export type TextSettings = TextChoices & { tokenizer: Exclude<TextChoices["tokenizer"], "auto"> };
