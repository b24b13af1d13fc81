import { readSync } from "node:fs";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explainSystemError } from "../errors.js";

function explain(error: unknown): never {
  throw explainSystemError(error, `keep the encoded corpus in ${tmpdir()} (set TMPDIR to use another folder)`);
}

/** Word ids on disk, so that memory does not grow with the corpus and text is read only once. */
export class Spool {
  /** How many ids it holds. */
  length = 0;
  readonly #file: FileHandle;

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  /** Lends a spool to `work`. Its file loses its name at once, so not even a killed process leaves it behind. */
  static async use<Result>(work: (spool: Spool) => Promise<Result>): Promise<Result> {
    const path = join(tmpdir(), `umekomi-${crypto.randomUUID()}`);
    const file = await open(path, "wx+", 0o600).catch(explain);
    try {
      await unlink(path);
      return await work(new Spool(file));
    } finally {
      await file.close();
    }
  }

  /** Lets any thread call `readSpool`. */
  get descriptor(): number {
    return this.#file.fd;
  }

  async append(ids: Uint32Array): Promise<void> {
    await this.#file.appendFile(new Uint8Array(ids.buffer, ids.byteOffset, ids.byteLength)).catch(explain);
    this.length += ids.length;
  }
}

/** Fills `target` with the ids from position `first`. */
export function readSpool(descriptor: number, first: number, target: Uint32Array): void {
  readSync(descriptor, target, 0, target.byteLength, first * 4);
}
