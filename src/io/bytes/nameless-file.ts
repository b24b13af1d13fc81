import { type FileHandle, open, unlink } from "node:fs/promises";
import { join } from "node:path";

/** A temporary file that loses its name at once, so that not even a killed process leaves it behind. */
export async function openNameless(folder: string): Promise<FileHandle> {
  const path = join(folder, `.umekomi-${crypto.randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  return file;
}
