import type { Embedding } from "../embedding/embedding.js";
import { resolveOptions } from "../options.js";
import { ByteReader } from "./byte-reader.js";
import { unpacked } from "./compression.js";
import { detectFormat } from "./detect.js";
import { type Format, type LoadOptions, loadOptions } from "./options.js";
import type { ReadContext } from "./row-collector.js";
import { readSafetensors } from "./safetensors.js";
import { readBytes, sourceName } from "./source.js";
import { readBinaryRows } from "./word2vec-binary.js";
import { readTextRows } from "./word2vec-text.js";

export interface VectorFile {
  embedding: Embedding;
  format: Format;
}

/** Reads a file in any format, plain or compressed, from its first byte. */
export async function readVectorFile(file: ByteReader, context: ReadContext): Promise<VectorFile> {
  const reader = await unpacked(file);
  try {
    const found = await detectFormat(reader);
    const { format } = found;
    if (format === "safetensors") return { format, embedding: await readSafetensors(reader, context) };
    if (format === "word2vec-binary") return { format, embedding: await readBinaryRows(reader, found.shape, context) };
    return { format, embedding: await readTextRows(reader, found.shape, found.firstLine, context) };
  } finally {
    await reader.close();
  }
}

async function open(path: string, options: LoadOptions): Promise<VectorFile> {
  const context = { ...resolveOptions(loadOptions, options), onNotice: options.onNotice };
  const file = new ByteReader(readBytes(path, options.signal), sourceName(path));
  // To a decompressor, an aborted read looks like a damaged archive.
  return readVectorFile(file, context).finally(() => options.signal?.throwIfAborted());
}

/**
 * Reads an embedding. The format is told from the content, not from the extension.
 * @example const vectors = await load("cc.ja.300.vec.gz")
 */
export async function load(path: string, options: LoadOptions = {}): Promise<Embedding> {
  return (await open(path, options)).embedding;
}

export interface FileInfo {
  format: Format;
  space: Embedding["space"];
  words: number;
  dim: number;
  hasCounts: boolean;
  firstWords: string[];
}

/** Checks a vector file to its end, and says what it holds. */
export async function info(path: string, options: LoadOptions = {}): Promise<FileInfo> {
  const { format, embedding } = await open(path, options);
  const { space, size, dim, vocabulary, words } = embedding;
  return { format, space, words: size, dim, hasCounts: Boolean(vocabulary.counts), firstWords: words.slice(0, 10) };
}
