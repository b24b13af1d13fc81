import { stat } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import { checkWritable, writeWhole } from "../io/bytes/write-whole.js";
import { writeNative } from "../io/formats/native.js";
import { type SaveOptions, saveOptions } from "../io/options.js";
import { checkOutput, save } from "../io/save.js";
import { pickOptions } from "../options.js";
import { counted } from "../wording.js";
import { cleanlyInterruptible } from "./exit.js";
import type { CommonFlags } from "./print.js";
import { noticePrinter } from "./print.js";

async function identity(path: string): Promise<string | undefined> {
  const stats = await (path === "-" ? stat("/dev/stdin") : stat(path)).catch(() => undefined);
  return stats && `${stats.dev}:${stats.ino}`;
}

/** Checks, before long work, that `path` can be written and is none of the sources. Those that are no paths are passed over. */
export async function checkTarget(path: string, given: readonly unknown[]): Promise<void> {
  await checkWritable(path);
  const sources = given.filter((source) => typeof source === "string");
  const existing = await identity(path);
  const isDocument =
    /\.(txt|tsv)$/i.test(path) && sources.some((source) => resolve(path).startsWith(resolve(source) + sep));
  if (existing && (isDocument || (await Promise.all(sources.map(identity))).includes(existing))) {
    throw new OptionError(`${path} is also the input, which would be lost. Give the output another name.`, {
      code: "WOULD_OVERWRITE",
      path,
    });
  }
}

/** Checks an output that holds no vectors, and returns the function that writes it. */
export async function prepareFile(path: string, sources: readonly unknown[]) {
  if (path === "-") return async (bytes: Uint8Array) => void process.stdout.write(bytes);
  await checkTarget(path, sources);
  return (bytes: Uint8Array) => cleanlyInterruptible((signal) => writeWhole([[path, [bytes]]], signal));
}

export async function preparePicture(path: string, sources: readonly unknown[], flags: CommonFlags) {
  if (!/^-$|\.svg$/i.test(path))
    throw new OptionError(`Pictures are SVG, so end ${path} in .svg.`, { code: "INVALID_OPTION", path });
  const write = await prepareFile(path, sources);
  return async (svg: string) => {
    await write(Buffer.from(svg));
    noticePrinter(flags)(`Wrote ${path}.`);
  };
}

export function wroteLine(paths: readonly string[], words: number, dim: number): string {
  return `Wrote ${paths.join(" and ")}: ${counted(words, "word")}, ${counted(dim, "dimension")}.`;
}

/** The native format on standard output, for a pipe between machines. */
export function prepareStream({ format = "safetensors", precision = "float32", json }: SaveOptions & CommonFlags) {
  if (process.stdout.isTTY || json || format !== "safetensors")
    throw new OptionError(
      "With -o -, standard output takes the native format and nothing else. Redirect it, and leave out --format and --json.",
      { code: "CONFLICTING_OPTIONS" },
    );
  const write = (embedding: Embedding) => pipeline(writeNative(embedding, precision), process.stdout, { end: false });
  return Object.assign(write, { format });
}

/** Checks an output of vectors, and returns the function that writes it. */
export async function prepareOutput(path: string, flags: SaveOptions & CommonFlags, sources: readonly unknown[]) {
  const options = pickOptions(saveOptions, flags);
  const { format, paths } = await checkOutput(path, options);
  for (const each of paths) await checkTarget(each, sources);
  const onNotice = noticePrinter(flags);
  const write = async (embedding: Embedding) => {
    await cleanlyInterruptible((signal) => save(embedding, path, { ...options, signal, onNotice }));
    onNotice(wroteLine(paths, embedding.size, embedding.dim));
  };
  return Object.assign(write, { format, paths });
}
