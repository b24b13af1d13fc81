import {
  encodingOption,
  flag,
  type Given,
  type Hooks,
  integer,
  list,
  type Settings,
  text,
  threadsOption,
} from "../options.js";
import { textOptions } from "../tokenize/options.js";

export const sourceOptions = {
  textField: text(
    "field of JSON Lines, CSV or TSV that holds the text; or a column's number (default: text)",
    "a name",
  ),
  skipLines: integer("lines to leave out at the start of each file", 0, 0, 2 ** 32),
  keepLines: integer("lines to read from each file, after those left out (default: all)", undefined, 1, 2 ** 32),
  exclude: list("leave out the files of a folder that match this glob; may be given again"),
  encoding: encodingOption,
};

export const documentOptions = {
  ...sourceOptions,
  labelField: text("field that holds a document's label", "a name"),
};

/** For everything that reads a corpus. */
export const corpusOptions = { ...textOptions, ...sourceOptions, threads: threadsOption };

export const tokenizeOptions = {
  ...corpusOptions,
  tags: flag("follow each Japanese word with a slash and its part of speech"),
};

export type SourceSettings = Settings<typeof sourceOptions> & { labelField?: string } & Hooks;
export type CorpusSettings = Settings<typeof corpusOptions> & Hooks;
export type DocumentOptions = Given<typeof documentOptions> & Hooks;
export type TokenizeOptions = Given<typeof tokenizeOptions> & Hooks;
