import { extname } from "node:path";
import { withAliasRows } from "../embedding/derive.js";
import type { Embedding } from "../embedding/embedding.js";
import type { Contents } from "../embedding/metadata.js";
import { Vocabulary } from "../embedding/vocabulary.js";
import { OptionError } from "../errors.js";
import type { Hooks } from "../options.js";
import { resolveOptions } from "../options.js";
import { descriptorOf } from "./bytes/descriptor.js";
import { type Chunks, checkWritable, writeWhole } from "./bytes/write-whole.js";
import { type Destination, formatThatHolds, outlineOf, withoutSpaces } from "./capacity.js";
import { writeFastText } from "./formats/fasttext.js";
import { writeLabels } from "./formats/labels.js";
import { writeNative } from "./formats/native-write.js";
import { writeNpy } from "./formats/npy.js";
import { writeBinary } from "./formats/word2vec-binary.js";
import { writeLines, writeText } from "./formats/word2vec-text.js";
import { checkIsNoLabelList, checkLabelPathIsFree, ownLabelPath } from "./label-paths.js";
import { type Format, type Precision, type SaveOptions, saveOptions } from "./options.js";

const WRITERS: Record<Format, (contents: Contents, precision: Precision) => Chunks> = {
  safetensors: writeNative,
  "word2vec-text": (contents) => writeText(contents, true),
  "word2vec-binary": writeBinary,
  glove: (contents) => writeText(contents, false),
  fasttext: writeFastText,
  npy: writeNpy,
  projector: (contents) => writeLines(contents, undefined, "\t"),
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

/** `paths` has the file, and then its word list if it needs one. */
export type Output = Destination & { readonly paths: readonly string[]; readonly copyAliases?: boolean };

/** Checks all that can be checked with no embedding at hand. A stream takes the native format unless told otherwise. */
export async function checkOutput(path: string, options: SaveOptions = {}): Promise<Output> {
  const { precision, format: given, ...rest } = resolveOptions(saveOptions, options);
  const isStream = descriptorOf(path) !== undefined;
  const format = given ?? (isStream ? "safetensors" : EXTENSIONS[extname(path).toLowerCase()]);
  if (!format) {
    throw new OptionError(
      `The name ${path} gives no format. End it in ${Object.keys(EXTENSIONS).join(", ")}, or give \`format\`.`,
      { code: "MISSING_OPTION", path },
    );
  }
  const output = { path, format, isImplied: !given, precision, ...rest, paths: [path] };
  formatThatHolds(output, {});
  checkIsNoLabelList(path);
  if (format === "npy" || format === "projector") {
    if (isStream)
      throw new OptionError(`The ${format} format is two files, so it cannot go to a stream. Name a file.`, {
        code: "CONFLICTING_OPTIONS",
        path,
      });
    checkLabelPathIsFree(path, format);
    output.paths.push(ownLabelPath(path, format));
  }
  for (const each of output.paths) await checkWritable(each);
  return output;
}

/** The parts that change an embedding's answers, and that a format leaves out. */
function leftOut({ metadata }: Contents, format: Format, output: Output): string[] {
  const { subwords, tokenizer, provenance, edges, aliases } = metadata;
  const { lemma, lowercase, pos, phrases, userDictionary, mecabDictionary } = tokenizer?.settings ?? {};
  const parts = {
    subwords: subwords && format !== "fasttext",
    "text settings": lemma || lowercase || pos || phrases || userDictionary || mecabDictionary,
    origins: provenance && format !== "parquet",
    [output.copyAliases ? "aliases that have rows of their own" : "aliases (`copyAliases` gives them rows)"]: aliases,
    edges,
  };
  return format === "safetensors" ? [] : Object.entries(parts).flatMap(([name, part]) => (part ? name : []));
}

function withSpacesReplaced({ vocabulary, matrix, metadata }: Contents, output: Output): Contents {
  const aliases =
    metadata.aliases &&
    new Map([...metadata.aliases].map(([alias, word]) => [alias, withoutSpaces([word], output)[0]]));
  return {
    vocabulary: new Vocabulary(withoutSpaces(vocabulary.words, output), vocabulary.counts),
    matrix,
    metadata: { ...metadata, aliases },
  };
}

/** Returns how many rows it wrote. */
export async function writeOutput(given: Contents, output: Output, { signal, onNotice }: Hooks): Promise<number> {
  const whole = output.copyAliases ? withAliasRows(given) : given;
  const { path, paths, precision } = output;
  const format = formatThatHolds(output, outlineOf(whole));
  const contents = output.replaceSpaces === undefined ? whole : withSpacesReplaced(whole, output);
  const files = paths.map((each, index): [string, Chunks] => [
    each,
    index === 0 ? WRITERS[format](contents, precision) : writeLabels(contents.vocabulary.words),
  ]);
  await writeWhole(files.reverse(), signal);
  const lost = leftOut(contents, format, output);
  if (lost.length > 0)
    onNotice?.(`${path} holds the words' vectors but no ${lost.join(" or ")}. A .safetensors file holds everything.`);
  return contents.matrix.rowCount;
}

/**
 * Writes an embedding in the format that the extension names. An existing file is replaced only by a whole one.
 * @example await save(embedding, "vectors.safetensors")
 */
export async function save(embedding: Embedding, path: string, options: SaveOptions = {}): Promise<void> {
  await writeOutput(embedding, await checkOutput(path, options), options);
}
