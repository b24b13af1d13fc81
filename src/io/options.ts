import { SPACES } from "../embedding/options.js";
import { choice, decodingOptions, flag, type Given, type Hooks, integer, paths, text, wordList } from "../options.js";

const FORMATS = [
  "safetensors",
  "word2vec-text",
  "word2vec-binary",
  "glove",
  "fasttext",
  "npy",
  "parquet",
  "projector",
] as const;
export type Format = (typeof FORMATS)[number];

const PRECISIONS = ["float32", "float16", "int8"] as const;
export type Precision = (typeof PRECISIONS)[number];

export const loadOptions = {
  space: choice("geometry of a file that does not store its own (default: euclidean)", SPACES, undefined),
  ...decodingOptions,
  limit: integer("read only this many rows from the start of a vector file", undefined, 1, 2 ** 32),
  keepAdded: flag("with `limit`, also read every word that was added by expansion"),
  words: wordList("read only the rows of these words"),
  wordsIn: text("read only the rows of the words that this corpus uses", "a path"),
  member: text("the file to read in a zip or tar archive, or the tensor of a safetensors file", "a name"),
  labels: text("the word list of a file that holds bare numbers (default: the one beside it)", "a path"),
  mecabDictionary: text(
    "folder of the MeCab dictionary that a native file names, if it is not in a usual place",
    "a path",
  ),
  userDictionary: paths("the user dictionary that a native file of format version 1 names"),
};

export const saveOptions = {
  format: choice("format to write (default: by the extension)", FORMATS, undefined),
  precision: choice("how a .safetensors file stores its vectors", PRECISIONS, "float32"),
  replaceSpaces: text("write this in place of each space in a word, such as _", "some text"),
  copyAliases: flag("give each alias a copy of its word's row, for tools that know nothing of aliases"),
};

export type LoadOptions = Given<typeof loadOptions> & Hooks;
export type SaveOptions = Given<typeof saveOptions> & Hooks;
