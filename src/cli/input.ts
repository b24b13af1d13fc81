import { openSync } from "node:fs";
import { Embedding } from "../embedding/embedding.js";
import { load, readPath } from "../io/load.js";
import { type LoadOptions, loadOptions } from "../io/options.js";
import { FileRows } from "../storage/file-rows.js";
import { libraryOptions } from "./command.js";
import type { CommonFlags } from "./print.js";

export async function loadVectors(path: string, flags: LoadOptions & CommonFlags): Promise<Embedding> {
  return load(path, libraryOptions(loadOptions, flags));
}

/** For a few single queries. A native file is left open for as long as the command runs, in place of being loaded. */
export async function openVectors(path: string, flags: LoadOptions & CommonFlags): Promise<Embedding> {
  const leave = (position: number, rows: number, dim: number) =>
    new FileRows({ name: path, descriptor: openSync(path, "r"), position, numberBytes: 4 }, rows, dim);
  return new Embedding(await readPath(path, libraryOptions(loadOptions, flags), { leave }));
}

/** Where the command also reads text, --encoding is for that: it comes from people, and vector files from programs. */
export function loadAll(paths: readonly string[], flags: LoadOptions & CommonFlags, readsText = false) {
  return Promise.all(paths.map((path) => loadVectors(path, readsText ? { ...flags, encoding: undefined } : flags)));
}
