// A result that cannot be written as asked is kept in the native format, which holds anything.
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Embedding } from "../embedding/embedding.js";
import { hasCode, InputError, UmekomiError } from "../errors.js";
import { descriptorOf } from "../io/bytes/descriptor.js";
import { save } from "../io/save.js";

/** The temporary folder often lies on another disk. A folder of our own keeps the result private there. */
async function saveInTemporaryFolder(embedding: Embedding, signal: AbortSignal): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "umekomi-"));
  const path = join(folder, "rescued.safetensors");
  await save(embedding, path, { signal }).catch(async (error) => {
    await rm(folder, { recursive: true });
    throw error;
  });
  return path;
}

/** Returns the error to report, which says where the result is if it could be kept. */
export async function rescue(
  embedding: Embedding,
  path: string,
  error: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  if (!(error instanceof UmekomiError)) return error;
  const beside = `${path}.safetensors`;
  const isDiskSound = hasCode(error, "FORMAT_CANNOT_HOLD") && descriptorOf(path) === undefined && !existsSync(beside);
  const saveBeside = () => save(embedding, beside, { signal }).then(() => beside);
  const kept = await (isDiskSound ? saveBeside() : Promise.reject())
    .catch(() => saveInTemporaryFolder(embedding, signal))
    .catch(() => undefined);
  if (!kept) return error;
  return new InputError(`${error.message} The result is kept in ${kept}.`, { code: error.code, ...error.facts });
}
