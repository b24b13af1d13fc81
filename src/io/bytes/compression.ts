import { createRequire } from "node:module";
import { pipeline, Readable } from "node:stream";
import { ReadableStream as WebStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import { InputError } from "../../errors.js";
import { ByteReader } from "./byte-reader.js";

type Unpacker = (packed: ByteReader) => AsyncIterable<Uint8Array>;
type XzLibrary = typeof import("xz-decompress");

const XZ_SHA_256 = 10;

/** zlib stops without a word at zeros after a member, so what follows them is looked for. */
async function* unpackGzip(packed: ByteReader): AsyncGenerator<Uint8Array> {
  let [length, dataEnd] = [0, 0];
  const pieces = packed.pieces();
  const next = async () => {
    const { done, value } = await pieces.next();
    if (done) return undefined;
    const filled = value.findLastIndex(Boolean) + 1;
    if (filled > 0) dataEnd = length + filled;
    length += value.length;
    return value;
  };
  async function* input() {
    for (let piece = await next(); piece; piece = await next()) yield piece;
  }
  const gunzip = createGunzip({ chunkSize: 2 ** 20 });
  // Errors reach the reader through the stream, so the callback has nothing to do.
  yield* pipeline(Readable.from(input()), gunzip, () => {});
  while (dataEnd <= gunzip.bytesWritten && (await next()));
  if (dataEnd > gunzip.bytesWritten)
    throw new InputError(
      `More data follows the end of the gzip stream in ${packed.name}, after some zeros, and would be lost. Unpack its parts one by one.`,
      { code: "MALFORMED", path: packed.name },
    );
}

let isXzInUse = false;

/** The library unpacks one stream at a time, and makes a second wait for ever. So that one gets its own copy of it. */
function anotherXzLibrary(): XzLibrary {
  const require = createRequire(import.meta.url);
  delete require.cache[require.resolve("xz-decompress")];
  return require("xz-decompress");
}

async function* unpackXz(packed: ByteReader): AsyncGenerator<Uint8Array> {
  if ((await packed.peek(8))[7] === XZ_SHA_256)
    throw new InputError(
      `${packed.name} is an xz file with a SHA-256 check, which umekomi cannot verify. Unpack it with xz -d.`,
      { code: "UNSUPPORTED", path: packed.name },
    );
  const shared = (await import("xz-decompress")).default;
  const isFirst = !isXzInUse;
  isXzInUse = true;
  const { XzReadableStream } = isFirst ? shared : anotherXzLibrary();
  const stream = new XzReadableStream(WebStream.from(packed.pieces()) as ReadableStream).getReader();
  try {
    for (let next = await stream.read(); !next.done; next = await stream.read()) yield next.value;
  } finally {
    // The library throws if it is cancelled after it has reached the end.
    await stream.cancel().catch(() => {});
    if (isFirst) isXzInUse = false;
  }
}

/** The library's stream is of the old kind, which works as it is written to and knows no back pressure. */
async function* unpackBzip2(packed: ByteReader): AsyncGenerator<Uint8Array> {
  const blocks: Uint8Array[] = [];
  const stream = (await import("unbzip2-stream")).default();
  stream
    .on("data", (block) => blocks.push(block))
    .on("error", (error) => {
      throw error;
    });
  for await (const chunk of packed.pieces()) {
    for (let at = 0; at < chunk.length; at += 2 ** 14) {
      stream.write(chunk.subarray(at, at + 2 ** 14));
      yield* blocks.splice(0);
    }
  }
  stream.end();
  yield* blocks;
}

/** By a file's first bytes, read as Latin-1. The rarer libraries are loaded only when they are needed. */
const UNPACKERS: [matches: (head: string) => boolean, format: string, unpack: Unpacker][] = [
  [(head) => head.startsWith("\x1f\x8b"), "gzip", unpackGzip],
  [(head) => /^BZh[1-9](1AY&SY|.rE8P)/s.test(head), "bzip2", unpackBzip2],
  [(head) => head.startsWith("\xfd7zXZ\0"), "xz", unpackXz],
];

export const isTar = (head: Buffer) => /^ustar[\0 ]/.test(head.toString("latin1", 257, 263));
export const isZip = (head: Buffer) => head.toString("latin1", 0, 4) === "PK\x03\x04";
export const ARCHIVE_HEAD_BYTES = 263;

async function* unpackedChunks(packed: ByteReader, format: string, unpack: Unpacker): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of unpack(packed)) yield Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${packed.name} is a damaged ${format} archive. The download may be incomplete.`, {
      code: "DAMAGED_FILE",
      path: packed.name,
      cause,
    });
  } finally {
    await packed.close();
  }
}

/** A reader of the content of a gzip, bzip2 or xz file. Any other reader is returned as it is. */
export async function unpacked(reader: ByteReader): Promise<ByteReader> {
  const head = (await reader.peek(10)).toString("latin1");
  const [, format, unpack] = UNPACKERS.find(([matches]) => matches(head)) ?? [];
  return format && unpack ? new ByteReader(unpackedChunks(reader, format, unpack), reader.name) : reader;
}
