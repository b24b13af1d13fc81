import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { explainSystemError } from "../errors.js";

export const STANDARD_INPUT = "-";

/** What messages call a path. */
export function sourceName(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

/** The bytes of a file, or of standard input for "-". */
export async function* readBytes(path: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
  signal?.throwIfAborted();
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
  try {
    yield* signal ? addAbortSignal(signal, stream) : stream;
  } catch (error) {
    signal?.throwIfAborted();
    throw explainSystemError(error, `read ${sourceName(path)}`);
  }
}
