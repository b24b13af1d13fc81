import { createReadStream, readFileSync, statSync } from "node:fs";
import { addAbortSignal } from "node:stream";
import { explainSystemError, OptionError } from "../../errors.js";
import { checkInput } from "./claims.js";

export const STANDARD_INPUT = "-";
const CHUNK_BYTES = 2 ** 20;

/** What messages call a path. */
export function sourceName(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

let isStandardInputTaken = false;

/** A second reader would find it empty, or would share its lines with the first. */
export function takeStandardInput(): NodeJS.ReadStream {
  if (isStandardInputTaken)
    throw new OptionError("Standard input can serve only one input. Put the other in a file.", {
      code: "CONFLICTING_OPTIONS",
    });
  isStandardInputTaken = true;
  return process.stdin;
}

/** The bytes of a file, or of standard input for "-". */
export async function* readBytes(path: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
  signal?.throwIfAborted();
  checkInput(path);
  try {
    // A folder may hold thousands of small files, and a stream for each would cost more than reading it.
    const stats = path === STANDARD_INPUT ? undefined : statSync(path);
    if (stats?.isFile() && stats.size <= CHUNK_BYTES) return yield readFileSync(path);
    const stream = stats ? createReadStream(path, { highWaterMark: CHUNK_BYTES }) : takeStandardInput();
    yield* signal ? addAbortSignal(signal, stream) : stream;
  } catch (error) {
    signal?.throwIfAborted();
    throw explainSystemError(error, "read", sourceName(path));
  }
}
