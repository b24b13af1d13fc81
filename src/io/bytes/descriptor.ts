import { fstatSync, lstatSync, readlinkSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { explainSystemError } from "../../errors.js";

export const STANDARD_OUTPUT = 1;
const DESCRIPTOR_FOLDER = /^\/(dev|proc\/\d+(\/task\/\d+)?)\/fd$/;
const MOST_LINKS = 40;

/** The open descriptor that an output names, as "-" and /dev/stdout do. Its file is the shell's, and is never replaced. */
export function descriptorOf(path: string): number | undefined {
  if (path === "-") return STANDARD_OUTPUT;
  try {
    for (let place = resolve(path), links = 0; links < MOST_LINKS; links++) {
      const folder = realpathSync(dirname(place));
      if (DESCRIPTOR_FOLDER.test(folder)) return Number(basename(place));
      if (!lstatSync(place).isSymbolicLink()) break;
      place = resolve(folder, readlinkSync(place));
    }
  } catch {
    // A path that leads nowhere yet is an ordinary new file.
  }
  return undefined;
}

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
