import type { Embedding } from "../embedding/embedding.js";
import { load } from "../files/load.js";
import { type LoadOptions, loadOptions } from "../formats/options.js";
import { pickOptions } from "../options.js";
import type { CommonFlags } from "./command.js";
import { noticePrinter } from "./print.js";

export function loadVectors(path: string, flags: LoadOptions & CommonFlags): Promise<Embedding> {
  return load(path, { ...pickOptions(loadOptions, flags), onNotice: noticePrinter(flags) });
}

/** Where the command also reads text, --encoding is for that: it comes from people, and vector files from programs. */
export function loadAll(paths: readonly string[], flags: LoadOptions & CommonFlags, readsText = false) {
  return Promise.all(paths.map((path) => loadVectors(path, readsText ? { ...flags, encoding: undefined } : flags)));
}
