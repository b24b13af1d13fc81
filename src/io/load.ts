import { Embedding } from "../embedding/embedding.js";
import { hasCode } from "../errors.js";
import { resolveOptions } from "../options.js";
import type { Tokenizer } from "../text/tokenizer/tokenizer.js";
import { Opener } from "./bytes/opener.js";
import { decodeText } from "./bytes/text-file.js";
import { findVectors } from "./containers.js";
import type { BareFormat } from "./label-paths.js";
import { dictionaryFinder } from "./local-dictionaries.js";
import { type LoadOptions, loadOptions } from "./options.js";
import type { ReadContext } from "./reading/context.js";
import { readVectorFile, type VectorFile } from "./reading/read.js";

type Extras = Pick<ReadContext, "store" | "wantsOutputs" | "leave">;

function readAnyFormat(path: string, options: LoadOptions, extra: Extras): Promise<VectorFile> {
  const { signal, onNotice } = options;
  const settings = resolveOptions(loadOptions, options);
  const isSelecting = options.words !== undefined || options.wordsIn !== undefined;
  const select = async (tokenizer?: Tokenizer) => (await import("./selection.js")).selectedWords(options, tokenizer);
  return Opener.use(signal, async (opener) => {
    const { reader, isInPlace, openLabels, checkRest } = await findVectors(path, opener, settings.member);
    const labels = async (format?: BareFormat) => {
      const list = await (settings.labels ? opener.open(settings.labels) : openLabels(format));
      if (!list) return undefined;
      let text = "";
      for await (const piece of decodeText(list, { ...settings, signal })) text += piece;
      return { name: list.name, text };
    };
    const context = {
      ...settings,
      ...extra,
      select: isSelecting ? select : undefined,
      findDictionaries: dictionaryFinder(path, options),
      signal,
      onNotice,
      labels,
      seekable: opener.seekable.bind(opener),
    };
    const file = await readVectorFile(reader, isInPlace ? context : { ...context, leave: undefined });
    if (!settings.limit) await checkRest?.();
    return file;
  });
}

/** Reads a file in any format and any packing. `extra` says where its rows go, and what else to read. */
export async function readPath(path: string, options: LoadOptions, extra: Extras = {}): Promise<VectorFile> {
  const { words, encoding = "utf-8" } = options;
  const lists = words === undefined ? undefined : await import("./tables/word-list.js");
  if (!lists?.mayBeFileName(words)) return readAnyFormat(path, options, extra);
  // Only the vocabulary can tell a word such as node.js from a list that is missing. Reading that list says so.
  const file = await readAnyFormat(path, options, extra).catch((error) =>
    hasCode(error, "UNKNOWN_WORD") ? undefined : Promise.reject(error),
  );
  await lists.readWords(
    words,
    { encoding, replaceInvalid: options.replaceInvalid },
    (word) => file?.vocabulary.find(word) !== undefined,
  );
  return file as VectorFile;
}

/**
 * Reads an embedding. The format is told from the content, not from the extension.
 * @example const vectors = await load("cc.ja.300.vec.gz", { limit: 200_000 })
 */
export async function load(path: string, options: LoadOptions = {}): Promise<Embedding> {
  return new Embedding(await readPath(path, options));
}
