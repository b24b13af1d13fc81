import { existsSync } from "node:fs";
import { Embedding } from "../embedding/embedding.js";
import { resolveOptions } from "../options.js";
import type { DenseRows } from "../storage/dense-rows.js";
import { unpacked } from "./bytes/compression.js";
import { Opener } from "./bytes/opener.js";
import { decodeText } from "./bytes/text-file.js";
import { labelPaths } from "./label-paths.js";
import { type LoadOptions, loadOptions } from "./options.js";
import type { ReadContext } from "./reading/context.js";
import { readVectorFile, type VectorFile } from "./reading/read.js";

async function selectedWords({
  words,
  wordsIn,
  signal,
  encoding = "utf-8",
}: LoadOptions): Promise<Set<string> | undefined> {
  if (words === undefined && wordsIn === undefined) return undefined;
  const wanted = new Set(await (await import("./tables/word-list.js")).readWords(words ?? [], { encoding, signal }));
  if (wordsIn) {
    const table = await (await import("../text/corpus/word-counts.js")).countWords(wordsIn, { encoding, signal });
    table.forEach((_id, _count, spell) => void wanted.add(spell()));
  }
  return wanted;
}

/** Reads a file in any format and any packing. `extra` says where its rows go, and what else to read. */
export async function readPath(
  path: string,
  options: LoadOptions,
  extra: Pick<ReadContext, "store" | "wantsOutputs" | "leave"> = {},
): Promise<VectorFile> {
  const { signal, onNotice } = options;
  const settings = resolveOptions(loadOptions, options);
  const wanted = await selectedWords(options);
  return Opener.use(signal, async (opener) => {
    let reader = await opener.open(path);
    const file = reader;
    let openBeside = async () => {
      const found = labelPaths(path).find((name) => existsSync(name));
      return found === undefined ? undefined : opener.open(found);
    };
    if ((await reader.peek(4)).toString("latin1") === "PK\x03\x04") {
      const zip = await (await import("./bytes/zip.js")).Zip.open(await opener.seekable(reader));
      const member = zip.choose(settings.member, labelPaths);
      reader = opener.own(zip.read(member));
      openBeside = async () => {
        const found = labelPaths(member).find((name) => zip.has(name));
        return found === undefined ? undefined : zip.read(found);
      };
    }
    const labels = async () => {
      const list = await (settings.labels ? opener.open(settings.labels) : openBeside());
      if (!list) return undefined;
      let text = "";
      for await (const piece of decodeText(list, { encoding: settings.encoding, signal })) text += piece;
      return { name: list.name, text };
    };
    const context = { ...settings, ...extra, wanted, signal, onNotice, labels, seekable: opener.seekable.bind(opener) };
    reader = opener.own(await unpacked(reader));
    return readVectorFile(reader, reader === file && file.file ? context : { ...context, leave: undefined });
  });
}

export function embeddingOf({ vocabulary, matrix, metadata }: VectorFile): Embedding {
  return new Embedding(vocabulary, matrix as DenseRows, metadata);
}

/**
 * Reads an embedding. The format is told from the content, not from the extension.
 * @example const vectors = await load("cc.ja.300.vec.gz", { limit: 200_000 })
 */
export async function load(path: string, options: LoadOptions = {}): Promise<Embedding> {
  return embeddingOf(await readPath(path, options));
}
