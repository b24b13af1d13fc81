import { stat } from "node:fs/promises";
import { resolve, sep } from "node:path";
import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import { load } from "../formats/load.js";
import { type LoadOptions, loadOptions, type SaveOptions } from "../formats/options.js";
import { checkOutput, save } from "../formats/save.js";
import { pickOptions } from "../options.js";
import { counted } from "../wording.js";
import type { CommonFlags } from "./command.js";
import { cleanlyInterruptible } from "./exit.js";
import { noticePrinter } from "./print.js";

export function loadVectors(path: string, flags: LoadOptions & CommonFlags): Promise<Embedding> {
  return load(path, { ...pickOptions(loadOptions, flags), onNotice: noticePrinter(flags) });
}

async function identity(path: string): Promise<string | undefined> {
  const stats = await (path === "-" ? stat("/dev/stdin") : stat(path)).catch(() => undefined);
  return stats && `${stats.dev}:${stats.ino}`;
}

/** Checks the output before long work, and returns the function that writes it. `sources` must survive. */
export async function prepareOutput(path: string, flags: SaveOptions & CommonFlags, sources: readonly string[] = []) {
  const format = await checkOutput(path, { format: flags.format });
  const existing = await identity(path);
  const isDocument = /\.txt$/i.test(path) && sources.some((source) => resolve(path).startsWith(resolve(source) + sep));
  if (existing && (isDocument || (await Promise.all(sources.map(identity))).includes(existing))) {
    throw new OptionError(`${path} is also the input, which would be lost. Give the output another name.`);
  }
  const write = async (embedding: Embedding) => {
    await cleanlyInterruptible((signal) => save(embedding, path, { format, signal }));
    noticePrinter(flags)(`Wrote ${path}: ${counted(embedding.size, "word")}, ${counted(embedding.dim, "dimension")}.`);
  };
  return Object.assign(write, { format });
}
