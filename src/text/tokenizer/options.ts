import {
  choice,
  decodingOptions,
  flag,
  type Given,
  type Hooks,
  integer,
  type Option,
  paths,
  type Settings,
  text,
} from "../../options.js";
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

/** Paths, or a dictionary as `textSettings` holds it. */
function orDictionary<Dictionary, Paths>(option: Option<Paths>): Option<Paths | Dictionary> {
  return { ...option, accepts: (value) => option.accepts(value) || typeof Object(value).name === "string" };
}

export const LATEST_RULES = 2;

export const textOptions = {
  tokenizer: choice("how to split text into words", ["auto", "whitespace", "words", "japanese"], "auto"),
  mixed: flag('let a line in another language take the tokenizer that it needs, as `tokenizer: "auto"` does'),
  lemma: flag("replace Japanese words with their base forms"),
  pos: text(
    "keep only these Japanese parts of speech, such as 名詞,動詞 or 名詞-固有名詞",
    "a list with commas between",
  ),
  lowercase: flag("turn letters into lower case"),
  normalize: flag("leave widths, spaces, URLs, ruby and character variants as they are", true),
  textRules: integer(
    "version of the rules for normalising and splitting; 1 is that of release 0.1",
    LATEST_RULES,
    1,
    LATEST_RULES,
  ),
  mecabDictionary: orDictionary<SystemDictionary, string | undefined>(
    text("folder of a MeCab dictionary to use in place of IPADIC", "a path"),
  ),
  userDictionary: orDictionary<UserDictionary, string | readonly string[] | undefined>(
    paths("more Japanese words: one a line, or MeCab's CSV or .dic"),
  ),
};

export const dictionaryOptions = {
  mecabDictionary: text("compiled dictionary that CSV files are added to (default: IPADIC)", "a path"),
  lowercase: flag("turn the added words into lower case, for text that is read so"),
  normalize: flag("leave the widths and variants of the added words as they are", true),
  textRules: textOptions.textRules,
  ...decodingOptions,
};

export type DictionaryOptions = Given<typeof dictionaryOptions> & Hooks;

export const phrasesOption: Option<string | readonly Phrase[] | undefined> = {
  ...text("join the phrases that this file lists", "a path, or a list of phrases with their words"),
  accepts: (value) =>
    typeof value === "string" || (Array.isArray(value) && value.every((phrase) => Array.isArray(phrase?.words))),
};

export type TextChoices = Settings<typeof textOptions>;

/** All that decides how text becomes the words of an embedding. Every call that reads text takes these as options. */
export interface TextSettings {
  readonly tokenizer: "whitespace" | "words" | "japanese";
  /** Whether a line in another language takes the tokenizer that it needs. */
  readonly mixed?: boolean;
  /** The version of the rules for normalising and splitting. The latest, if it is absent. */
  readonly textRules?: number;
  readonly lemma: boolean;
  readonly pos?: string;
  readonly lowercase: boolean;
  readonly normalize: boolean;
  readonly mecabDictionary?: SystemDictionary;
  readonly userDictionary?: UserDictionary;
  readonly phrases?: readonly Phrase[];
}
