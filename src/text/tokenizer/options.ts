import { choice, flag, type Option, type Settings, text } from "../../options.js";
import type { Phrase } from "./phrases.js";

/** A MeCab dictionary other than the shipped one. A file stores its name and its fingerprint, not the dictionary. */
export interface SystemDictionary {
  /** Of its folder. */
  readonly name: string;
  /** Files of format version 1 have none. */
  readonly fingerprint?: string;
  /** Where to look for it first on this machine. This is never saved. */
  readonly folder?: string;
}

/** A user dictionary, whole. */
export interface UserDictionary {
  /** Of its file, without the folder. */
  readonly name: string;
  /** Its text, or the bytes of a compiled .dic. Absent where a file of format version 1 named one that is not here. */
  readonly entries?: string | Uint8Array;
}

/** A path, or a dictionary as `textSettings` holds it. */
function dictionaryOption<Dictionary>(help: string): Option<string | Dictionary | undefined> {
  return {
    ...text(help, "a path"),
    accepts: (value) => typeof value === "string" || typeof Object(value).name === "string",
  };
}

export const textOptions = {
  tokenizer: choice("how to split text into words", ["auto", "whitespace", "words", "japanese"], "auto"),
  lemma: flag("replace Japanese words with their base forms"),
  pos: text(
    "keep only these Japanese parts of speech, such as 名詞,動詞 or 名詞-固有名詞",
    "a list with commas between",
  ),
  lowercase: flag("turn letters into lower case"),
  normalize: flag("leave widths, spaces and URLs as they are", true),
  mecabDictionary: dictionaryOption<SystemDictionary>("folder of a MeCab dictionary to use in place of IPADIC"),
  userDictionary: dictionaryOption<UserDictionary>("more Japanese words: one a line, or MeCab's CSV or .dic"),
};

export const phrasesOption: Option<string | readonly Phrase[] | undefined> = {
  ...text("join the phrases that this file lists", "a path, or a list of phrases with their words"),
  accepts: (value) =>
    typeof value === "string" || (Array.isArray(value) && value.every((phrase) => Array.isArray(phrase?.words))),
};

export type TextChoices = Settings<typeof textOptions>;

/** All that decides how text becomes the words of an embedding. Every call that reads text takes these as options. */
export interface TextSettings {
  readonly tokenizer: "whitespace" | "words" | "japanese";
  readonly lemma: boolean;
  readonly pos?: string;
  readonly lowercase: boolean;
  readonly normalize: boolean;
  readonly mecabDictionary?: SystemDictionary;
  readonly userDictionary?: UserDictionary;
  readonly phrases?: readonly Phrase[];
}
