import { damaged, InputError } from "../../errors.js";
import { bytesOf } from "../../runtime/scratch.js";
import { byteSize } from "../../wording.js";

/** Bounds what a file without line ends can make a reader hold. */
const MAX_RECORD_BYTES = 2 ** 24;
const CHUNK_BYTES = 2 ** 20;

/** Bytes that can be read in any order. */
export interface Seekable {
  readonly size: number;
  /** Fills `target`, which ends within the size. */
  readAt(target: Uint8Array, position: number): Promise<void>;
}

/** Reads one chunk ahead of the parser. */
async function* chunksOf(file: Seekable, start: number): AsyncGenerator<Buffer> {
  const read = (position: number) => {
    const chunk = Buffer.allocUnsafeSlow(Math.max(0, Math.min(CHUNK_BYTES, file.size - position)));
    const filled = file.readAt(chunk, position).then(() => chunk);
    // A failure is thrown when the chunk is wanted, which may be never.
    filled.catch(() => {});
    return filled;
  };
  for (let position = start, ahead = read(start); position < file.size; ) {
    const chunk = await ahead;
    position += chunk.length;
    ahead = read(position);
    yield chunk;
  }
}

/** A cursor over bytes. Parsers work on `bytes` from `at` without waiting, and ask for more when it runs out. */
export class ByteReader {
  bytes: Buffer = Buffer.alloc(0);
  at = 0;
  /** What messages call the source. */
  readonly name: string;
  readonly file?: Seekable;
  #chunks?: AsyncIterator<Buffer>;
  /** The position of the end of `bytes`. */
  #end = 0;
  #reused = Buffer.alloc(0);

  constructor(source: AsyncIterable<Buffer> | Seekable, name: string) {
    if ("readAt" in source) this.file = source;
    else this.#chunks = source[Symbol.asyncIterator]();
    this.name = name;
  }

  get available(): number {
    return this.bytes.length - this.at;
  }

  get position(): number {
    return this.#end - this.available;
  }

  /** Adds the next chunk to the unread bytes. Returns false at the end of the stream. */
  async more(): Promise<boolean> {
    this.#checkRecord();
    this.#chunks ??= chunksOf(this.file as Seekable, this.#end);
    const { done, value } = await this.#chunks.next();
    if (done) return false;
    this.bytes = this.available > 0 ? Buffer.concat([this.bytes.subarray(this.at), value]) : value;
    this.at = 0;
    this.#end += value.length;
    return true;
  }

  /** `more`, for a parser that keeps no view of `bytes`. One buffer then serves a whole file, and leaves no garbage. */
  async refill(): Promise<boolean> {
    if (!this.file) return this.more();
    this.#checkRecord();
    const [kept, count] = [this.available, Math.min(CHUNK_BYTES, this.file.size - this.#end)];
    if (count <= 0) return false;
    if (this.#reused.length < kept + count) this.#reused = Buffer.alloc(2 * kept + count);
    this.bytes.copy(this.#reused, 0, this.at);
    await this.file.readAt(this.#reused.subarray(kept, kept + count), this.#end);
    [this.bytes, this.at, this.#end, this.#chunks] = [
      this.#reused.subarray(0, kept + count),
      0,
      this.#end + count,
      undefined,
    ];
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

  /** The next `count` bytes, in a buffer of their own. `part` names them if the file ends first. */
  async take(count: number, part: string): Promise<Buffer> {
    const pieces: Buffer[] = [];
    for await (const piece of this.pieces(count)) pieces.push(piece);
    const bytes = Buffer.alloc(pieces.reduce((sum, { length }) => sum + length, 0));
    if (bytes.length !== count) throw damaged(this.name, `it ends in its ${part}`);
    pieces.reduce((at, piece) => at + piece.copy(bytes, at), 0);
    return bytes;
  }

  /** Fills `target` as far as the bytes go. Returns how many it read. */
  async readInto(target: ArrayBufferView): Promise<number> {
    const bytes = bytesOf(target);
    let filled = 0;
    if (this.file && bytes.length > this.available) {
      filled = Math.max(0, Math.min(bytes.length, this.file.size - this.position));
      await this.file.readAt(bytes.subarray(0, filled), this.position);
      await this.seek(this.position + filled);
    } else for await (const piece of this.pieces(bytes.length)) filled += piece.copy(bytes, filled);
    return filled;
  }

  /** Only a file can go back. */
  async seek(position: number): Promise<void> {
    if (position <= this.#end && position >= this.#end - this.bytes.length) this.at += position - this.position;
    else if (this.file) [this.bytes, this.at, this.#end, this.#chunks] = [Buffer.alloc(0), 0, position, undefined];
    else for await (const _ of this.pieces(position - this.position));
  }

  async close(): Promise<void> {
    await this.#chunks?.return?.();
  }

  #checkRecord(): void {
    if (this.available > MAX_RECORD_BYTES)
      throw new InputError(`${this.name} has a row of over ${byteSize(MAX_RECORD_BYTES)}, so it is no vector file.`, {
        code: "OVER_LIMIT",
        path: this.name,
        limit: MAX_RECORD_BYTES,
      });
  }
}
