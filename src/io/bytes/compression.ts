import { pipeline, Readable } from "node:stream";
import type { ReadableStream as NodeReadableStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import { InputError } from "../../errors.js";
import { ByteReader } from "./byte-reader.js";

type Unpacker = (packed: Readable) => Promise<AsyncIterable<Uint8Array>>;

/** Errors reach the reader through the stream, so a pipeline's callback has nothing to do. */
const ignore = () => {};

/** The library's stream is of the old kind, which works as it is written to and knows no back pressure. */
async function* unpackBzip2(packed: Readable): AsyncGenerator<Uint8Array> {
  const blocks: Uint8Array[] = [];
  const stream = (await import("unbzip2-stream")).default();
  stream
    .on("data", (block) => blocks.push(block))
    .on("error", (error) => {
      throw error;
    });
  for await (const chunk of packed) {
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
  [
    (head) => head.startsWith("\x1f\x8b"),
    "gzip",
    async (packed) => pipeline(packed, createGunzip({ chunkSize: 2 ** 20 }), ignore),
  ],
  [(head) => /^BZh[1-9](1AY&SY|.rE8P)/s.test(head), "bzip2", async (packed) => unpackBzip2(packed)],
  [
    (head) => head.startsWith("\xfd7zXZ\0"),
    "xz",
    async (packed) => {
      const { XzReadableStream } = (await import("xz-decompress")).default;
      return new XzReadableStream(Readable.toWeb(packed) as ReadableStream) as unknown as NodeReadableStream;
    },
  ],
];

async function* unpackedChunks(packed: ByteReader, format: string, unpack: Unpacker): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of await unpack(Readable.from(packed.pieces())))
      yield Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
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
