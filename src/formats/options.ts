import { SPACES } from "../embedding/options.js";
import { choice, encodingOption, type Given, type Hooks } from "../options.js";

export const FORMATS = ["safetensors", "word2vec-text", "word2vec-binary", "glove"] as const;
export type Format = (typeof FORMATS)[number];

export const loadOptions = {
  space: choice("geometry of a file that does not store its own (default: euclidean)", SPACES, undefined),
  encoding: encodingOption,
};

export const saveOptions = {
  format: choice("format to write (default: by the extension)", FORMATS, undefined),
};

export type LoadOptions = Given<typeof loadOptions> & Hooks;
export type SaveOptions = Given<typeof saveOptions> & Hooks;
