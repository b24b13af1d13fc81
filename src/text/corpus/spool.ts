import { readSync } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { tmpdir } from "node:os";
import { explainSystemError } from "../../errors.js";
import { openNameless } from "../../io/bytes/nameless-file.js";

function explain(error: unknown): never {
  throw explainSystemError(
    error,
    "write",
    tmpdir(),
    "The encoded corpus is kept there. Set TMPDIR to use another folder.",
  );
}

/** Word ids on disk, so that memory does not grow with the corpus and text is read only once. */
export class Spool {
  /** How many ids it holds. */
  length = 0;
  readonly #file: FileHandle;

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  /** Lends a spool to `work`. */
  static async use<Result>(work: (spool: Spool) => Promise<Result>): Promise<Result> {
    const file = await openNameless(tmpdir()).catch(explain);
    try {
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
