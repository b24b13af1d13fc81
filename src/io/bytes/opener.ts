import { type FileHandle, open, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { damaged, explainSystemError } from "../../errors.js";
import { ByteReader, type Seekable } from "./byte-reader.js";
import { checkInput } from "./claims.js";
import { openNameless } from "./nameless-file.js";
import { readBytes, STANDARD_INPUT, sourceName } from "./source.js";

/** Larger reads are split, so that two cores copy and fault in pages at once. */
const SPLIT_BYTES = 2 ** 21;

/** Opens readers, and closes all of them when the work is done. */
export class Opener {
  readonly #opened: { close(): unknown }[] = [];
  readonly #signal?: AbortSignal;

  private constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  static async use<Result>(
    signal: AbortSignal | undefined,
    work: (opener: Opener) => Promise<Result>,
  ): Promise<Result> {
    const opener = new Opener(signal);
    try {
      return await work(opener);
    } catch (error) {
      // To a decompressor, an aborted read looks like a damaged archive.
      signal?.throwIfAborted();
      throw error;
    } finally {
      for (const item of opener.#opened.reverse()) await item.close();
    }
  }

  /** Closes `item` with the rest. */
  own<Item extends { close(): unknown }>(item: Item): Item {
    this.#opened.push(item);
    return item;
  }

  /** `use` is passed on to `checkInput`. */
  async open(path: string, use?: { isReadBack?: boolean }): Promise<ByteReader> {
    checkInput(path, use);
    const stats = path === STANDARD_INPUT ? undefined : await stat(path).catch(() => undefined);
    if (!stats?.isFile()) return this.own(new ByteReader(readBytes(path, this.#signal), sourceName(path)));
    const handle = await open(path).catch((error) => Promise.reject(explainSystemError(error, "read", path)));
    return new ByteReader(this.#seekableFile(this.own(handle), stats.size, path), path);
  }

  /** A stream is copied to a temporary file. */
  async seekable(reader: ByteReader): Promise<ByteReader> {
    if (reader.file) return reader;
    try {
      const handle = this.own(await openNameless(tmpdir()));
      for await (const piece of reader.pieces()) await handle.appendFile(piece);
      return new ByteReader(this.#seekableFile(handle, (await handle.stat()).size, reader.name), reader.name);
    } catch (error) {
      throw explainSystemError(
        error,
        "write",
        tmpdir(),
        `${reader.name} is unpacked there. Set TMPDIR to use another folder.`,
      );
    }
  }

  #seekableFile(handle: FileHandle, size: number, name: string): Seekable {
    const read = async (target: Uint8Array, position: number) => {
      for (let at = 0; at < target.length; ) {
        const { bytesRead } = await handle.read(target, at, Math.min(2 ** 30, target.length - at), position + at);
        if (bytesRead === 0) throw damaged(name, "it shrank while it was being read");
        at += bytesRead;
      }
    };
    const readAt = async (target: Uint8Array, position: number) => {
      this.#signal?.throwIfAborted();
      const half = target.length > SPLIT_BYTES ? Math.floor(target.length / 2) : 0;
      await Promise.all([read(target.subarray(0, half), position), read(target.subarray(half), position + half)]).catch(
        (error) => Promise.reject(explainSystemError(error, "read", name)),
      );
    };
    return { size, readAt };
  }
}
