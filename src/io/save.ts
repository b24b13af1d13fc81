import { extname } from "node:path";
import type { Embedding } from "../embedding/embedding.js";
import type { Contents } from "../embedding/metadata.js";
import { OptionError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { type Chunks, checkWritable, writeWhole } from "./bytes/write-whole.js";
import { writeFastText } from "./formats/fasttext.js";
import { writeLabels } from "./formats/labels.js";
import { writeNative } from "./formats/native.js";
import { writeNpy } from "./formats/npy.js";
import { writeBinary } from "./formats/word2vec-binary.js";
import { writeLines, writeText } from "./formats/word2vec-text.js";
import { LABEL_ENDINGS, stemOf } from "./label-paths.js";
import { type Format, type Precision, type SaveOptions, saveOptions } from "./options.js";

const WRITERS: Record<Format, (contents: Contents, precision: Precision) => Chunks> = {
  safetensors: writeNative,
  "word2vec-text": (contents) => writeText(contents, true),
  "word2vec-binary": writeBinary,
  glove: (contents) => writeText(contents, false),
  fasttext: writeFastText,
  npy: writeNpy,
  projector: ({ matrix }) => writeLines(matrix, undefined, "\t"),
  async *parquet(contents) {
    yield* (await import("./formats/parquet-write.js")).writeParquet(contents);
  },
};

const EXTENSIONS: Record<string, Format> = {
  ".safetensors": "safetensors",
  ".vec": "word2vec-text",
  ".txt": "word2vec-text",
  ".bin": "word2vec-binary",
  ".npy": "npy",
  ".parquet": "parquet",
  ".tsv": "projector",
};

/** Checks that `save` could write `path`, before long work starts. Returns the format, and all paths that it takes. */
export async function checkOutput(path: string, options: SaveOptions = {}) {
  if (path === "-")
    throw new OptionError("Vectors cannot go to standard output. Name a file.", { code: "INVALID_OPTION" });
  const { precision, format = EXTENSIONS[extname(path).toLowerCase()] } = resolveOptions(saveOptions, options);
  if (!format) {
    throw new OptionError(
      `The name ${path} gives no format. End it in ${Object.keys(EXTENSIONS).join(", ")}, or give \`format\`.`,
      { code: "MISSING_OPTION", path },
    );
  }
  if (precision !== "float32" && format !== "safetensors")
    throw new OptionError(`\`precision: "${precision}"\` needs a .safetensors file.`, {
      code: "FORMAT_CANNOT_HOLD",
      path,
    });
  const paths = format === "npy" || format === "projector" ? [path, stemOf(path) + LABEL_ENDINGS[format]] : [path];
  for (const each of paths) await checkWritable(each);
  return { format, precision, paths };
}

/** `named` is what `checkOutput` found. By the extension alone, .bin is a fastText model where there are subwords. */
export function formatToWrite(named: Format, { format }: SaveOptions, hasSubwords: boolean): Format {
  return hasSubwords && named === "word2vec-binary" && !format ? "fasttext" : named;
}

export async function saveContents(contents: Contents, path: string, options: SaveOptions): Promise<void> {
  const { format: named, precision, paths } = await checkOutput(path, options);
  const { subwords } = contents.metadata;
  const format = formatToWrite(named, options, Boolean(subwords));
  const files = paths.map((each, index): [string, Chunks] => [
    each,
    index === 0 ? WRITERS[format](contents, precision) : writeLabels(contents.vocabulary.words),
  ]);
  await writeWhole(files.reverse(), options.signal);
  if (subwords && format !== "safetensors" && format !== "fasttext")
    options.onNotice?.(
      `${path} holds the words' vectors but no subwords. .safetensors and \`format: "fasttext"\` hold both.`,
    );
}

/**
 * Writes an embedding in the format that the extension names. An existing file is replaced only by a whole one.
 * @example await save(embedding, "vectors.safetensors")
 */
export async function save(embedding: Embedding, path: string, options: SaveOptions = {}): Promise<void> {
  await saveContents(embedding, path, options);
}
