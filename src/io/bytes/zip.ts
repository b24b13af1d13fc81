import { pipeline, Readable } from "node:stream";
import { promisify } from "node:util";
import { crc32, createInflateRaw } from "node:zlib";
import yauzl from "yauzl";
import { damaged, InputError } from "../../errors.js";
import { ByteReader, type Seekable } from "./byte-reader.js";

const DEFLATED = 8;

async function* range(file: Seekable, start: number, length: number): AsyncGenerator<Buffer> {
  const reader = new ByteReader(file, "");
  await reader.seek(start);
  yield* reader.pieces(length);
}

/** The files in a zip archive. */
export class Zip {
  readonly #reader: ByteReader;
  readonly #archive: yauzl.ZipFile;
  readonly #entries = new Map<string, yauzl.Entry>();

  private constructor(reader: ByteReader, archive: yauzl.ZipFile) {
    this.#reader = reader;
    this.#archive = archive;
  }

  /** The reader must have a `file`. */
  static async open(reader: ByteReader): Promise<Zip> {
    const file = reader.file as Seekable;
    const access = new (class extends yauzl.RandomAccessReader {
      override _readStreamForRange = (start: number, end: number) => Readable.from(range(file, start, end - start));
    })();
    try {
      const open = promisify<yauzl.RandomAccessReader, number, yauzl.Options, yauzl.ZipFile>(
        yauzl.fromRandomAccessReader,
      );
      const zip = new Zip(reader, await open(access, file.size, { autoClose: false }));
      await new Promise((resolve, reject) =>
        zip.#archive
          .on("entry", (entry) => zip.#entries.set(entry.fileName, entry))
          .on("end", resolve)
          .on("error", reject),
      );
      return zip;
    } catch {
      throw damaged(reader.name, "it is not a whole zip archive");
    }
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  read(member: string): ByteReader {
    const entry = this.#entries.get(member) as yauzl.Entry;
    const name = `${member} in ${this.#reader.name}`;
    if (entry.isEncrypted() || ![0, DEFLATED].includes(entry.compressionMethod))
      throw new InputError(`${name} is encrypted, or packed by a method other than deflate. Unpack it first.`, {
        code: "UNSUPPORTED",
        path: name,
      });
    return new ByteReader(this.#unpack(entry, name), name);
  }

  /** Inflated here, because the library does so in chunks of 16 KB and checks no sum. */
  async *#unpack(entry: yauzl.Entry, name: string): AsyncGenerator<Buffer> {
    let sum = 0;
    try {
      const start = await new Promise<number>((resolve, reject) =>
        this.#archive.readLocalFileHeader(entry, { minimal: true }, (error, header) =>
          error ? reject(error) : resolve(header.fileDataStart),
        ),
      );
      const packed = Readable.from(range(this.#reader.file as Seekable, start, entry.compressedSize));
      const isDeflated = entry.compressionMethod === DEFLATED;
      for await (const chunk of isDeflated
        ? pipeline(packed, createInflateRaw({ chunkSize: 2 ** 20 }), () => {})
        : packed) {
        sum = crc32(chunk, sum);
        yield chunk;
      }
    } catch {
      throw damaged(name, "it does not unpack");
    }
    if (sum !== entry.crc32) throw damaged(name, "its checksum is wrong");
  }
}
