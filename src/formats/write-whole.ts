import { access, constants, open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { explainSystemError, InputError } from "../errors.js";

/** Fails now if `writeWhole` would fail later for its path. Returns the real target, and its mode if it exists. */
export async function checkWritable(path: string): Promise<{ target: string; mode?: number }> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile()) throw new InputError(`Cannot write ${path}: it exists and is not a file.`);
  await access(`${dirname(target)}/`, constants.W_OK).catch((error) => {
    throw explainSystemError(error, `write ${path} in ${dirname(target)}`);
  });
  return { target, mode: existing?.mode };
}

/** Writes beside the target and renames when whole, so that a failure never damages an existing file. */
export async function writeWhole(path: string, chunks: Iterable<Uint8Array>, signal?: AbortSignal): Promise<void> {
  const { target, mode } = await checkWritable(path);
  const partial = join(dirname(target), `.umekomi-${crypto.randomUUID()}.partial`);
  try {
    const file = await open(partial, "wx", mode);
    try {
      await writeFile(file, chunks, { signal });
      await file.datasync();
    } finally {
      await file.close();
    }
    signal?.throwIfAborted();
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true });
    signal?.throwIfAborted();
    throw explainSystemError(error, `write ${path}`);
  }
}
