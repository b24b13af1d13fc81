import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { explainSystemError, InputError } from "../../errors.js";
import { ByteReader } from "../../io/bytes/byte-reader.js";
import { checkInput } from "../../io/bytes/claims.js";
import { unpacked } from "../../io/bytes/compression.js";
import { readBytes, STANDARD_INPUT, sourceName } from "../../io/bytes/source.js";
import { isVectorFile, VECTOR_HEAD_BYTES } from "../../io/reading/is-vector-file.js";
import { counted, grouped } from "../../wording.js";
import type { SourceSettings } from "../options.js";

/** Hidden files, notes about the corpus, and the vectors that an earlier run wrote beside it. */
const NO_DOCUMENT = /^\.|^(licen[cs]e|readme|changes)(\.|$)|\.(safetensors|vec|bin|npy|parquet|checkpoint)$/i;
const LISTED_NAMES = 6;

export interface CorpusFile {
  readonly path: string;
  /** The folder just below the one that was named, for a file that lies in one. */
  readonly label?: string;
  /** For a file of a folder, its path below that. */
  readonly id?: string;
}

async function globMatcher(globs: readonly string[]): Promise<(relative: string, name: string) => boolean> {
  if (globs.length === 0) return () => false;
  const matches = (await import("picomatch")).default(
    globs.map((glob) => glob.replace(/\/$/, "")),
    { dot: true },
  );
  return (relative, name) => matches(relative) || matches(name);
}

/** Whether a path below a folder, with slashes, is one that the folder's reader would take. */
export async function documentFilter(exclude: readonly string[]): Promise<(relative: string) => boolean> {
  const isExcluded = await globMatcher(exclude);
  return (relative) => {
    const parts = relative.split("/");
    const isLeftOut = (name: string, depth: number) =>
      name.startsWith(".") || isExcluded(parts.slice(0, depth + 1).join("/"), name);
    return !parts.some(isLeftOut) && !NO_DOCUMENT.test(parts[parts.length - 1]);
  };
}

async function filesInFolder(root: string, { exclude, onNotice }: SourceSettings): Promise<CorpusFile[]> {
  const isExcluded = await globMatcher(exclude);
  const files: CorpusFile[] = [];
  const leftOut = new Map<string, number>();
  const visited = new Set<string>();
  const visit = (parts: string[]) => {
    const folder = join(root, ...parts);
    // A link may lead back to a folder above it.
    if (visited.size === visited.add(realpathSync(folder)).size) return;
    for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = entry;
      const path = join(folder, name);
      const kind = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
      const excluded = isExcluded([...parts, name].join("/"), name) || isExcluded(path, name);
      if (kind?.isDirectory() && !excluded && !name.startsWith(".")) visit([...parts, name]);
      else if (kind?.isFile() && !excluded && !NO_DOCUMENT.test(name))
        files.push({ path, label: parts[0], id: [...parts, name].join("/") });
      else {
        const reason = excluded ? "by `exclude`" : name;
        leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
      }
    }
  };
  visit([]);

  const reasons = [...leftOut].map(([reason, count]) => `${grouped(count)} ${reason}`);
  const listed = reasons.slice(0, LISTED_NAMES).join(", ") + (reasons.length > LISTED_NAMES ? " and more" : "");
  const omissions = reasons.length > 0 ? ` Left out: ${listed}.` : "";
  if (files.length === 0)
    throw new InputError(`The folder ${root} has no documents.${omissions}`, { code: "EMPTY_INPUT", path: root });
  onNotice?.(`Reading ${counted(files.length, "file")} in ${root}.${omissions}`);
  return files;
}

/** The files that the paths stand for. A path that is missing fails now, not after the others have been read. */
export async function listFiles(paths: readonly string[], settings: SourceSettings): Promise<CorpusFile[]> {
  const lists: CorpusFile[][] = [];
  for (const path of paths) {
    try {
      lists.push(
        path !== STANDARD_INPUT && statSync(path).isDirectory() ? await filesInFolder(path, settings) : [{ path }],
      );
    } catch (error) {
      throw explainSystemError(error, "read", (error as NodeJS.ErrnoException).path ?? path);
    }
  }
  const files = lists.flat();
  for (const { path } of files) checkInput(path);
  return files;
}

/** A reader of a file's content, and its first bytes. Standard input is not waited for beyond its first piece. */
export async function openUnpacked(
  path: string,
  signal?: AbortSignal,
): Promise<{ reader: ByteReader; head: Buffer; isPacked: boolean }> {
  try {
    const file = new ByteReader(readBytes(path, signal), sourceName(path));
    const reader = await unpacked(file);
    await reader.peek(path === STANDARD_INPUT ? 1 : VECTOR_HEAD_BYTES);
    return { reader, head: reader.bytes.subarray(reader.at, reader.at + VECTOR_HEAD_BYTES), isPacked: reader !== file };
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

/** The word lists in a folder that belong to NumPy or Projector files beside them. */
export async function listsOfVectors(
  files: readonly CorpusFile[],
  { signal, onNotice }: SourceSettings,
): Promise<Set<string>> {
  const lists = new Set<string>();
  for (const { path } of files.filter(({ id }) => id && /(words|vocab|meta(data)?)(\.txt|\.tsv)?$/.test(id))) {
    const stem = path.replace(/[._]?(words|vocab|meta(data)?)(\.txt|\.tsv)?$/, "");
    const guesses = ["", ".npy", ".tsv", ".safetensors"].flatMap((extension) =>
      ["", "vectors", "tensors", "embeddings"].map((name) => stem + name + extension),
    );
    for (const owner of guesses.filter((name) => statSync(name, { throwIfNoEntry: false })?.isFile())) {
      const { reader, head } = await openUnpacked(owner, signal);
      await reader.close();
      if (isVectorFile(head)) lists.add(path);
    }
    if (lists.has(path)) onNotice?.(`Left out ${path}, which lists the words of a vector file.`);
  }
  return lists;
}
