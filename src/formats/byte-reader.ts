import { InputError } from "../errors.js";
import { byteSize } from "../wording.js";

/** Bounds what a file without line ends can make a reader hold. */
const MAX_RECORD_BYTES = 2 ** 24;

/** A cursor over a stream. Parsers work on `bytes` from `at` without waiting, and ask for more when it runs out. */
export class ByteReader {
  bytes: Buffer = Buffer.alloc(0);
  at = 0;
  /** What messages call the source. */
  readonly name: string;
  readonly #chunks: AsyncIterator<Buffer>;

  constructor(chunks: AsyncIterable<Buffer>, name: string) {
    this.#chunks = chunks[Symbol.asyncIterator]();
    this.name = name;
  }

  get available(): number {
    return this.bytes.length - this.at;
  }

  /** Adds the next chunk to the unread bytes. Returns false at the end of the stream. */
  async more(): Promise<boolean> {
    if (this.available > MAX_RECORD_BYTES) {
      throw new InputError(`${this.name} has a row of over ${byteSize(MAX_RECORD_BYTES)}, so it is no vector file.`);
    }
    const { done, value } = await this.#chunks.next();
    if (done) return false;
    this.bytes = this.available > 0 ? Buffer.concat([this.bytes.subarray(this.at), value]) : value;
    this.at = 0;
    return true;
  }

  /** The next `count` bytes, or as many as are left, without moving on. */
  async peek(count: number): Promise<Buffer> {
    while (this.available < count && (await this.more()));
    return this.bytes.subarray(this.at, this.at + count);
  }

  /** The next `count` bytes, or as many as are left, in pieces. */
  async *pieces(count = Infinity): AsyncGenerator<Buffer> {
    for (let left = count; left > 0 && (this.available > 0 || (await this.more())); ) {
      const piece = this.bytes.subarray(this.at, Math.min(this.bytes.length, this.at + left));
      this.at += piece.length;
      left -= piece.length;
      yield piece;
    }
  }

  /** Fills `target` as far as the stream goes. Returns how many bytes it read. */
  async readInto(target: ArrayBufferView): Promise<number> {
    const bytes = bytesOf(target);
    let filled = 0;
    for await (const piece of this.pieces(bytes.length)) filled += piece.copy(bytes, filled);
    return filled;
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
