import type { Stats } from "node:fs";
import { access, constants, type FileHandle, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { explainSystemError, InputError } from "../../errors.js";
import { descriptorOf, writeToDescriptor } from "./descriptor.js";
import { partialPathIn, removeAbandonedPartials } from "./partial-files.js";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Node refuses to write 2 GiB in one call. */
const MOST_WRITTEN_BYTES = 2 ** 30;

/** Fails now if `writeWhole` would fail later for its path. Returns the real target, and the file that it would replace. */
export async function checkWritable(path: string): Promise<{ target: string; existing?: Stats }> {
  if (descriptorOf(path) !== undefined) return { target: path };
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new InputError(`Cannot write ${path}: it exists and is not a file.`, { code: "CANNOT_WRITE", path });
  await access(`${dirname(target)}/`, constants.W_OK).catch((error) => {
    throw explainSystemError(error, "write", path);
  });
  await removeAbandonedPartials(dirname(target));
  return { target, existing };
}

/** Only root may give a file away, and some file systems have no modes, so each step may fail. */
async function takeOverPermissions(file: FileHandle, { uid, gid, mode }: Stats): Promise<void> {
  await file
    .chown(uid, gid)
    .catch(() => file.chown(-1, gid))
    .catch(() => {});
  await file.chmod(mode).catch(() => {});
}

async function writeChunks(
  path: string,
  replaced: Stats | undefined,
  chunks: Chunks,
  signal?: AbortSignal,
): Promise<void> {
  const file = await open(path, "wx", replaced?.mode);
  try {
    if (replaced) await takeOverPermissions(file, replaced);
    // The next chunk is made while the last is being written.
    let writing = Promise.resolve();
    for await (const chunk of chunks) {
      await writing;
      signal?.throwIfAborted();
      writing = writeAll(file, chunk);
      writing.catch(() => {});
    }
    await writing;
    await file.datasync();
  } finally {
    await file.close();
  }
}

async function writeAll(file: FileHandle, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at < bytes.length; )
    at += (await file.write(bytes.subarray(at, at + MOST_WRITTEN_BYTES))).bytesWritten;
}

async function streamChunks(descriptor: number, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    await writeToDescriptor(descriptor, chunk);
  }
}

/**
 * Writes beside each target and renames when all are whole, so that a failure never damages an existing file. A chunk
 * must stay as it is until the one after the next is asked for.
 */
export async function writeWhole(
  files: readonly [path: string, chunks: Chunks][],
  signal?: AbortSignal,
): Promise<void> {
  const partials: [partial: string, target: string][] = [];
  let current = files[0][0];
  try {
    for (const [path, chunks] of files) {
      current = path;
      const descriptor = descriptorOf(path);
      if (descriptor !== undefined) {
        await streamChunks(descriptor, chunks, signal);
        continue;
      }
      const { target, existing } = await checkWritable(path);
      const partial = partialPathIn(dirname(target));
      partials.push([partial, target]);
      await writeChunks(partial, existing, chunks, signal);
    }
    signal?.throwIfAborted();
    for (const [partial, target] of partials) await rename(partial, target);
  } catch (error) {
    for (const [partial] of partials) await rm(partial, { force: true });
    signal?.throwIfAborted();
    throw explainSystemError(error, "write", current);
  }
}
