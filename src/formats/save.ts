import { extname } from "node:path";
import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import { pickOptions, resolveOptions } from "../options.js";
import { load } from "./load.js";
import { type Format, type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "./options.js";
import { writeSafetensors } from "./safetensors.js";
import { writeBinary } from "./word2vec-binary.js";
import { writeText } from "./word2vec-text.js";
import { checkWritable, writeWhole } from "./write-whole.js";

const WRITERS: Record<Format, (embedding: Embedding) => Iterable<Uint8Array>> = {
  safetensors: writeSafetensors,
  "word2vec-text": (embedding) => writeText(embedding, true),
  "word2vec-binary": writeBinary,
  glove: (embedding) => writeText(embedding, false),
};

const EXTENSIONS: Record<string, Format> = {
  ".safetensors": "safetensors",
  ".vec": "word2vec-text",
  ".txt": "word2vec-text",
  ".bin": "word2vec-binary",
};

/** Checks that `save` could write `path`, before long work starts. Returns the format that it would write. */
export async function checkOutput(path: string, options: SaveOptions = {}): Promise<Format> {
  if (path === "-") throw new OptionError("Vectors cannot go to standard output. Name a file.");
  const format = resolveOptions(saveOptions, options).format ?? EXTENSIONS[extname(path).toLowerCase()];
  if (!format) {
    throw new OptionError(
      `The name ${path} gives no format. End it in ${Object.keys(EXTENSIONS).join(", ")}, or give --format.`,
    );
  }
  await checkWritable(path);
  return format;
}

/**
 * Writes an embedding in the format that the extension names. An existing file is replaced only by a whole one.
 * @example await save(embedding, "vectors.safetensors")
 */
export async function save(embedding: Embedding, path: string, options: SaveOptions = {}): Promise<void> {
  await writeWhole(path, WRITERS[await checkOutput(path, options)](embedding), options.signal);
}

/** Rewrites a vector file in another format. */
export async function convert(input: string, output: string, options: LoadOptions & SaveOptions = {}): Promise<void> {
  const { format } = resolveOptions({ ...loadOptions, ...saveOptions }, options);
  const { signal, onNotice } = options;
  await checkOutput(output, { format });
  await save(await load(input, { ...pickOptions(loadOptions, options), signal, onNotice }), output, { format, signal });
}
