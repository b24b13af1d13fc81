import { existsSync } from "node:fs";
import { Embedding } from "../embedding/embedding.js";
import { hasCode } from "../errors.js";
import { resolveOptions } from "../options.js";
import type { Tokenizer } from "../text/tokenizer/tokenizer.js";
import { unpacked } from "./bytes/compression.js";
import { Opener } from "./bytes/opener.js";
import { decodeText } from "./bytes/text-file.js";
import { type BareFormat, labelPaths } from "./label-paths.js";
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
    let reader = await opener.open(path);
    const file = reader;
    let openBeside = async (format?: BareFormat) => {
      const found = labelPaths(path, format, existsSync).find((name) => existsSync(name));
      return found === undefined ? undefined : opener.open(found);
    };
    if ((await reader.peek(4)).toString("latin1") === "PK\x03\x04") {
      const zip = await (await import("./bytes/zip.js")).Zip.open(await opener.seekable(reader));
      const member = zip.choose(settings.member, (name) => labelPaths(name));
      reader = opener.own(zip.read(member));
      openBeside = async (format) => {
        const found = labelPaths(member, format, (name) => zip.has(name)).find((name) => zip.has(name));
        return found === undefined ? undefined : zip.read(found);
      };
    }
    const labels = async (format?: BareFormat) => {
      const list = await (settings.labels ? opener.open(settings.labels) : openBeside(format));
      if (!list) return undefined;
      let text = "";
      for await (const piece of decodeText(list, { encoding: settings.encoding, signal })) text += piece;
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
    reader = opener.own(await unpacked(reader));
    return readVectorFile(reader, reader === file && file.file ? context : { ...context, leave: undefined });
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
  await lists.readWords(words, { encoding }, (word) => file?.vocabulary.find(word) !== undefined);
  return file as VectorFile;
}

/**
 * Reads an embedding. The format is told from the content, not from the extension.
 * @example const vectors = await load("cc.ja.300.vec.gz", { limit: 200_000 })
 */
export async function load(path: string, options: LoadOptions = {}): Promise<Embedding> {
  return new Embedding(await readPath(path, options));
}
