import type { Embedding } from "../embedding/embedding.js";
import {
  choice,
  decodingOptions,
  flag,
  type Given,
  type Hooks,
  integer,
  list,
  real,
  type Settings,
  text,
  threadsOption,
  wordList,
} from "../options.js";
import { phrasesOption, textOptions } from "./tokenizer/options.js";

const sourceOptions = {
  textField: text(
    "field of JSON Lines, CSV or TSV that holds the text; or a column's number (default: text)",
    "a name",
  ),
  skipLines: integer("lines to leave out at the start of each file", 0, 0, 2 ** 32),
  keepLines: integer("lines to read from each file, after those left out (default: all)", undefined, 1, 2 ** 32),
  exclude: list("leave out the files of a folder that match this glob; may be given again"),
  ...decodingOptions,
};

export const documentOptions = {
  ...sourceOptions,
  labelField: text("field that holds a document's label", "a name"),
};

const readingOptions = { ...textOptions, ...sourceOptions, threads: threadsOption };

/** For everything that reads a corpus. */
export const corpusOptions = { ...readingOptions, phrases: phrasesOption };

export const countOptions = {
  combine: flag("the input is lists of words and counts, to be added up"),
  minCount: integer("leave out words that are rarer than this", 1, 0, 2 ** 32),
  maxVocab: integer("keep only this many words, the most frequent", undefined, 1, 2 ** 32),
  ...corpusOptions,
};

export const DEFAULT_THRESHOLDS = { word2phrase: 10, npmi: 0.5 };

export const phraseOptions = {
  scoring: choice("how to score a pair of words", ["word2phrase", "npmi"], "word2phrase"),
  threshold: real(
    `a phrase scores above this (default: ${DEFAULT_THRESHOLDS.word2phrase}, or ${DEFAULT_THRESHOLDS.npmi} for npmi)`,
    undefined,
    "a number",
    () => true,
  ),
  minCount: integer("a phrase occurs this often or more", 5, 1, 2 ** 32),
  passes: integer("each further pass joins phrases into longer ones", 1, 1, 10),
  connectors: wordList('words that may stand inside a phrase, or "english"'),
  ...readingOptions,
};

export const termOptions = {
  minCount: integer("a term occurs this often or more", 5, 2, 2 ** 32),
  top: integer("keep only this many terms, the surest", undefined, 1, 2 ** 32),
  ...readingOptions,
};

export const relationOptions = {
  minCount: integer("leave out pairs that are rarer than this", 1, 1, 2 ** 32),
  mecabDictionary: textOptions.mecabDictionary,
  userDictionary: textOptions.userDictionary,
  ...sourceOptions,
  threads: threadsOption,
};

export const tokenizeOptions = {
  ...corpusOptions,
  tags: flag("follow each Japanese word with a slash and its part of speech"),
};

export type SourceSettings = Settings<typeof sourceOptions> & { labelField?: string } & Hooks;
export type CorpusSettings = Settings<typeof corpusOptions> & Hooks;
export type DocumentOptions = Given<typeof documentOptions> & Hooks;
export type CountOptions = Given<typeof countOptions> & Hooks;
export type PhraseSettings = Settings<typeof phraseOptions> & Hooks;
export type PhraseOptions = Given<typeof phraseOptions> & Hooks;
export type RelationOptions = Given<typeof relationOptions> & Hooks;
export type TermOptions = Given<typeof termOptions> & Hooks;
export type TokenizeOptions = Given<typeof tokenizeOptions> &
  Hooks & {
    /** Split and spell the text as this embedding does, with its aliases. */
    vectors?: Embedding;
  };
