// Finds a vector file, and the word list that goes with it, on its own or in a zip or tar archive.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../errors.js";
import { quoted } from "../wording.js";
import { ByteReader, type Seekable } from "./bytes/byte-reader.js";
import { ARCHIVE_HEAD_BYTES, isTar, isZip, unpacked } from "./bytes/compression.js";
import type { Opener } from "./bytes/opener.js";
import { type BareFormat, labelPaths } from "./label-paths.js";
import { isVectorFile, VECTOR_HEAD_BYTES } from "./reading/is-vector-file.js";

const NO_VECTORS = /\/$|(^|\/)(__MACOSX\/|\.|(readme|licen[cs]e|copying|notice)[^/]*$)|\.(json|md|pdf)$/i;

export interface FoundVectors {
  /** Of the unpacked bytes. */
  readonly reader: ByteReader;
  /** Whether those are the bytes of the file at the path. */
  readonly isInPlace?: boolean;
  openLabels(format?: BareFormat): Promise<ByteReader | undefined>;
  /** Call it when the vectors have been read to their end. */
  checkRest?(): Promise<void>;
}

const isNamed = (name: string, member: string) => name === member || basename(name) === member;

function refuseChoice(archive: string, candidates: readonly string[]): never {
  const held = candidates.slice(0, 12).map(quoted).join(", ");
  throw new InputError(`${archive} holds ${held ? `${held}. Name one with \`member\`` : "no vector file"}.`, {
    code: "AMBIGUOUS",
    path: archive,
  });
}

async function inZip(file: ByteReader, opener: Opener, member?: string): Promise<FoundVectors> {
  const zip = await (await import("./bytes/zip.js")).Zip.open(await opener.seekable(file));
  const files = zip.names.filter((name) => !NO_VECTORS.test(name));
  const lists = new Set(files.flatMap((name) => labelPaths(name)));
  const candidates = files.filter((name) => !lists.has(name));
  const [chosen, other] = member ? zip.names.filter((name) => isNamed(name, member)) : candidates;
  if (chosen === undefined || other !== undefined) refuseChoice(file.name, candidates);
  const openLabels = async (format?: BareFormat) => {
    const found = labelPaths(chosen, format, (name) => zip.has(name)).find((name) => zip.has(name));
    return found === undefined ? undefined : zip.read(found);
  };
  return { reader: opener.own(await unpacked(opener.own(zip.read(chosen)))), openLabels };
}

/**
 * A tar archive has no index, and listing it would take as long as reading it. So the first vector file is read, and a
 * second is looked for afterwards.
 */
async function inTar(
  archive: ByteReader,
  opener: Opener,
  member: string | undefined,
  file?: Seekable,
): Promise<FoundVectors> {
  const { tarMembers } = await import("./bytes/tar.js");
  const walk = (reader: ByteReader) => {
    const members = tarMembers(reader);
    opener.own({ close: () => members.return(undefined) });
    return async () => (await members.next()).value ?? undefined;
  };
  const next = walk(archive);
  const seen: string[] = [];
  const nextVectors = async () => {
    for (let each = await next(); each; each = await next()) {
      const isFile = !NO_VECTORS.test(each.name);
      if (isFile) seen.push(each.name);
      if (member ? !isNamed(each.name, member) : !isFile) continue;
      const reader = opener.own(await unpacked(each.reader));
      if (member || isVectorFile(await reader.peek(VECTOR_HEAD_BYTES))) return { name: each.name, reader };
    }
    return undefined;
  };
  const chosen = (await nextVectors()) ?? refuseChoice(archive.name, seen);
  const openLabels = async (format?: BareFormat) => {
    if (!file) return undefined;
    const [names, again] = [labelPaths(chosen.name, format), walk(await unpacked(new ByteReader(file, archive.name)))];
    for (let each = await again(); each; each = await again()) if (names.includes(each.name)) return each.reader;
    return undefined;
  };
  const checkRest = async () => {
    const other = !member && (await nextVectors());
    if (other) refuseChoice(archive.name, [chosen.name, other.name]);
  };
  return { reader: chosen.reader, openLabels, checkRest };
}

export async function findVectors(path: string, opener: Opener, member?: string): Promise<FoundVectors> {
  const file = await opener.open(path);
  if (isZip(await file.peek(4))) return inZip(file, opener, member);
  const reader = opener.own(await unpacked(file));
  if (isTar(await reader.peek(ARCHIVE_HEAD_BYTES))) return inTar(reader, opener, member, file.file);
  const openLabels = async (format?: BareFormat) => {
    const found = labelPaths(path, format, existsSync).find((name) => existsSync(name));
    return found === undefined ? undefined : opener.open(found);
  };
  return { reader, isInPlace: reader === file && file.file !== undefined, openLabels };
}
