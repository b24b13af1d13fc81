// Which files Spark reads, and how. They are chosen and decoded by the code that `train` uses.
import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { InputError } from "../errors.js";
import { isVectorFile } from "../io/reading/is-vector-file.js";
import { decoderFor, pickOptions, resolveOptions } from "../options.js";
import { documentFilter, listFiles, listsOfVectors, openUnpacked } from "../text/corpus/folders.js";
import { openCorpus } from "../text/corpus/open.js";
import { holdsRecords } from "../text/corpus/sources.js";
import { type CorpusSettings, corpusOptions } from "../text/options.js";
import type { Tokenizer } from "../text/tokenizer/tokenizer.js";
import { byteSize, counted } from "../wording.js";
import { type SparkOptions, shardTextOptions } from "./options.js";
import { flagsOf } from "./plan.js";

/** Larger files of plain text are split among tasks. One that only Hadoop can read is otherwise copied through memory. */
const LARGEST_WHOLE = { local: 2 ** 30, remote: 2 ** 25 };
const LARGEST_COPY = 2 ** 31 - 2 ** 20;
/** What one task reads, if the files are small. A command line on Windows holds 32,767 characters. */
const GROUP = { bytes: 2 ** 26, characters: 24_000 };
/** The first files, from which the tokenizer is chosen. */
const SAMPLE = { bytes: 2 ** 20, files: 1000 };

/** A local path, or with `size` a file that only Hadoop can read. */
export interface FoundFile {
  readonly path: string;
  /** Its path below the folder that was named. */
  readonly id?: string;
  readonly size?: number;
  /** Asks for `head`, which is a local copy of its first megabyte. */
  readonly needsHead?: boolean;
  readonly head?: string;
}

function corpusSettings(options: SparkOptions): CorpusSettings {
  const { signal, onNotice } = options;
  return { ...resolveOptions(corpusOptions, pickOptions(shardTextOptions, options)), signal, onNotice };
}

const sizeOf = ({ path, size }: FoundFile) => size ?? statSync(path).size;
const isLarge = (file: FoundFile) => sizeOf(file) > LARGEST_WHOLE[file.size === undefined ? "local" : "remote"];

function sampleOf(files: readonly FoundFile[]): FoundFile[] {
  let bytes = 0;
  const end = files.slice(0, SAMPLE.files).findIndex((file) => {
    bytes += sizeOf(file);
    return bytes >= SAMPLE.bytes;
  });
  return files.slice(0, end + 1 || SAMPLE.files);
}

async function startOf(path: string) {
  const { reader, ...start } = await openUnpacked(path);
  await reader.close();
  return start;
}

async function localDocuments(path: string, options: SparkOptions): Promise<FoundFile[]> {
  const settings = corpusSettings(options);
  const files = await listFiles([path], settings);
  const wordLists = await listsOfVectors(files, settings);
  const documents: FoundFile[] = [];
  for (const file of files)
    if (!wordLists.has(file.path) && !(file.id && isVectorFile((await startOf(file.path)).head))) documents.push(file);
  return documents;
}

export async function chooseFiles(found: readonly FoundFile[], options: SparkOptions): Promise<FoundFile[]> {
  const isDocument = await documentFilter(corpusSettings(options).exclude);
  const lists: FoundFile[][] = [];
  for (const file of found) {
    if (file.size === undefined) lists.push(await localDocuments(file.path, options));
    // Hadoop's own files, such as _SUCCESS, start so.
    else if (!file.id || (isDocument(file.id) && !/(^|\/)_/.test(file.id))) lists.push([file]);
  }
  const files = lists.flat();
  if (files.length === 0) throw new InputError("The corpus has no documents.", { code: "EMPTY_INPUT" });
  if (lists.length < found.length)
    options.onNotice?.(`Left out ${counted(found.length - lists.length, "file")}: hidden, excluded, or no document.`);
  const sample = new Set(sampleOf(files));
  return files.map((file) => ({ ...file, needsHead: file.size !== undefined && (sample.has(file) || isLarge(file)) }));
}

/** Whether Spark's own reader of lines gives a file's text. It unpacks by extension, and takes a name for a glob. */
async function canSplit({ path, head = path }: FoundFile, settings: CorpusSettings): Promise<boolean> {
  const { head: start, isPacked } = await startOf(head);
  return (
    (!isPacked || /\.(gz|bz2)$/.test(path)) &&
    !/[*?[{]|[/\\][_.][^/\\]*$/.test(path) &&
    !holdsRecords(path, start, settings) &&
    decoderFor(settings.encoding).encoding === "utf-8" &&
    !settings.skipLines &&
    !settings.keepLines
  );
}

/** At least as many groups as there are shards, where the files allow. */
function inGroups(files: readonly FoundFile[], shards: number): string[][] {
  const most = Math.min(GROUP.bytes, files.reduce((sum, file) => sum + sizeOf(file), 0) / shards);
  const groups: string[][] = [];
  let [bytes, characters] = [Infinity, 0];
  for (const file of files) {
    if (bytes >= most || characters >= GROUP.characters) {
      groups.push([]);
      [bytes, characters] = [0, 0];
    }
    groups.at(-1)?.push(file.path);
    bytes += sizeOf(file);
    characters += file.path.length + 3;
  }
  return groups;
}

/** The tokenizer that `train` would take for a corpus that starts so. */
export async function tokenizerFor(paths: readonly string[], options: SparkOptions): Promise<Tokenizer> {
  return (await openCorpus({ paths }, corpusSettings(options), 1)).tokenizer;
}

/** Settles the tokenizer once, so that all tasks agree, and leaves its options in `folder`. */
export async function planReading(files: readonly FoundFile[], options: SparkOptions, folder: string) {
  const settings = corpusSettings(options);
  const sample = sampleOf(files).map(({ path, head = path }) => head);
  const { tokenizer, mixed } = (await tokenizerFor(sample, options)).settings;
  await writeFile(join(folder, "tokenizer.json"), JSON.stringify({ tokenizer, mixed }));

  const split = new Set<FoundFile>();
  for (const file of files) if (isLarge(file) && (await canSplit(file, settings))) split.add(file);
  const whole = files.filter((file) => !split.has(file));
  const tooLarge = whole.find(({ size = 0 }) => size > LARGEST_COPY);
  if (tooLarge)
    throw new InputError(
      `${tooLarge.path} is not plain UTF-8 text, so one task must hold it, and it is over ${byteSize(LARGEST_COPY)}. Cut it into several files.`,
      { code: "OVER_LIMIT", path: tooLarge.path, limit: LARGEST_COPY, found: tooLarge.size },
    );
  // Executors run in folders of their own.
  const absolute = (given?: string | readonly string[]) => given && [given].flat().map((path) => resolve(path));
  const flags = flagsOf(shardTextOptions, {
    ...settings,
    ...{ tokenizer, mixed, exclude: undefined, phrases: absolute(options.phrases) },
    ...{ mecabDictionary: absolute(options.mecabDictionary), userDictionary: absolute(options.userDictionary) },
  });
  return {
    tokenize: ["tokenize", "--quiet", `--threads=${options.threads ?? 1}`, ...flags],
    local: inGroups(
      whole.filter(({ size }) => size === undefined),
      options.shards ?? 4,
    ),
    copied: whole.filter(({ size }) => size !== undefined).map(({ path }) => path),
    split: [...split].map(({ path }) => path),
  };
}
