// Stands in for the parts that would make a page load megabytes.
import { InputError } from "../errors.js";

export const HAS_ANALYSER = false;

function refuseJapanese(): never {
  throw new InputError("The browser build has no Japanese analyser. Give the text as an array of tokens.", {
    code: "UNSUPPORTED",
  });
}

export {
  refuseJapanese as analyse,
  refuseJapanese as analysersForThreads,
  refuseJapanese as openDictionaries,
  refuseJapanese as sharedAnalyser,
};

export function readParquet(): never {
  throw new InputError("The browser build does not read Parquet. Convert the file to .safetensors.", {
    code: "UNSUPPORTED",
  });
}
