import { fstatSync, writeFileSync } from "node:fs";
import { explainSystemError } from "../../errors.js";

export const STANDARD_OUTPUT = 1;

/**
 * Writes to a file descriptor that is already open. A file is written at once, because Node's own stream ignores a
 * short write and would end a full disk's output early in silence. The promise is for a pipe that is full.
 */
export function writeToDescriptor(descriptor: number, data: string | Uint8Array): Promise<void> {
  try {
    const stream =
      descriptor <= 2 && !fstatSync(descriptor).isFile() && (descriptor === 2 ? process.stderr : process.stdout);
    // A stream reports its failure as an event, which the stream's owner hears.
    if (stream) return new Promise((resolve) => stream.write(data, () => resolve()));
    writeFileSync(descriptor, data);
    return Promise.resolve();
  } catch (error) {
    throw explainSystemError(
      error,
      "write",
      descriptor === STANDARD_OUTPUT ? "standard output" : `descriptor ${descriptor}`,
    );
  }
}
