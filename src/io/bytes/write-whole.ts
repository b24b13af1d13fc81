import { access, constants, type FileHandle, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { explainSystemError, InputError } from "../../errors.js";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Fails now if `writeWhole` would fail later for its path. Returns the real target, and its mode if it exists. */
export async function checkWritable(path: string): Promise<{ target: string; mode?: number }> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new InputError(`Cannot write ${path}: it exists and is not a file.`, { code: "CANNOT_WRITE", path });
  await access(`${dirname(target)}/`, constants.W_OK).catch((error) => {
    throw explainSystemError(error, "write", path);
  });
  return { target, mode: existing?.mode };
}

async function writeChunks(
  path: string,
  mode: number | undefined,
  chunks: Chunks,
  signal?: AbortSignal,
): Promise<void> {
  const file = await open(path, "wx", mode);
  try {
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
  for (let at = 0; at < bytes.length; ) at += (await file.write(bytes, at)).bytesWritten;
}

/** Writes beside each target and renames when all are whole, so that a failure never damages an existing file. */
export async function writeWhole(
  files: readonly [path: string, chunks: Chunks][],
  signal?: AbortSignal,
): Promise<void> {
  const partials: [partial: string, target: string][] = [];
  try {
    for (const [path, chunks] of files) {
      const { target, mode } = await checkWritable(path);
      const partial = join(dirname(target), `.umekomi-${crypto.randomUUID()}.partial`);
      partials.push([partial, target]);
      await writeChunks(partial, mode, chunks, signal);
    }
    signal?.throwIfAborted();
    for (const [partial, target] of partials) await rename(partial, target);
  } catch (error) {
    for (const [partial] of partials) await rm(partial, { force: true });
    signal?.throwIfAborted();
    throw explainSystemError(error, "write", files[Math.max(0, partials.length - 1)][0]);
  }
}
