// The native file. docs/files.md specifies it.
import { buffer } from "node:stream/consumers";
import { Embedding } from "../embedding/embedding.js";
import { RowMatrixBuilder } from "../embedding/matrix.js";
import { Vocabulary } from "../embedding/vocabulary.js";
import { InputError } from "../errors.js";
import { grouped, quoted } from "../wording.js";
import { type ByteReader, bytesOf } from "./byte-reader.js";
import { checkShape, cutShort } from "./row-collector.js";

const VERSION = 1;
const MAX_HEADER_BYTES = 2 ** 23;
const ITEM_BYTES = { U8: 1, F32: 4, F64: 8 };

interface Tensor {
  dtype: keyof typeof ITEM_BYTES;
  shape: number[];
  data_offsets: [number, number];
}

interface Header {
  __metadata__?: Record<string, string>;
  words?: Tensor;
  counts?: Tensor;
  vectors?: Tensor;
}

export function isSafetensors(head: Buffer): boolean {
  return head.length > 8 && head.readUInt32LE(4) === 0 && head.toString("latin1", 8, 9) === "{";
}

function damaged(reader: ByteReader, cause: string): InputError {
  return new InputError(`${reader.name} is damaged: ${cause}. The download may be incomplete.`);
}

async function readExactly(reader: ByteReader, count: number, part: string): Promise<Buffer> {
  const bytes = await buffer(reader.pieces(count));
  if (bytes.length < count) throw damaged(reader, `it ends in its ${part}`);
  return bytes;
}

async function readJson(reader: ByteReader, count: number, part: string): Promise<unknown> {
  const bytes = await readExactly(reader, count, part);
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw damaged(reader, `its ${part} is not valid JSON`);
  }
}

async function readHeader(reader: ByteReader): Promise<Header> {
  const length = (await readExactly(reader, 8, "header")).readUInt32LE();
  if (length > MAX_HEADER_BYTES) throw damaged(reader, "its header is too long");
  const header = (await readJson(reader, length, "header")) as Header;
  const { format, version, space } = header.__metadata__ ?? {};
  if (format !== "umekomi") {
    throw new InputError(
      `${reader.name} is a safetensors file from another program, with no word list that umekomi knows.`,
    );
  }
  if (version !== String(VERSION)) {
    throw new InputError(
      `${reader.name} has format version ${version}, and this release reads version ${VERSION}. Update umekomi.`,
    );
  }
  if (space !== "euclidean") throw damaged(reader, `${quoted(String(space))} is no known space`);
  return header;
}

function byteLength({ dtype, shape }: Pick<Tensor, "dtype" | "shape">): number {
  return shape.reduce((bytes, size) => bytes * size, ITEM_BYTES[dtype]);
}

function isTensor(tensor: Tensor | undefined, dtype: Tensor["dtype"], rank: number): tensor is Tensor {
  if (tensor?.dtype !== dtype || !Array.isArray(tensor.shape) || !Array.isArray(tensor.data_offsets)) return false;
  const [start, end] = tensor.data_offsets;
  const sizesAreWhole = [...tensor.shape, start, end].every((size) => Number.isSafeInteger(size) && size >= 0);
  return sizesAreWhole && tensor.shape.length === rank && end - start === byteLength(tensor);
}

async function readVectors(reader: ByteReader, rows: number, dim: number) {
  const builder = new RowMatrixBuilder(dim);
  for (let done = 0; done < rows; ) {
    const block = builder.append(rows - done);
    const filled = await reader.readInto(block);
    if (filled < block.byteLength) {
      throw cutShort(reader.name, `after ${grouped(done + Math.floor(filled / block.BYTES_PER_ELEMENT / dim))}`, rows);
    }
    done += block.length / dim;
  }
  return builder.finish();
}

export async function readSafetensors(reader: ByteReader): Promise<Embedding> {
  const { words, counts, vectors } = await readHeader(reader);
  if (!isTensor(words, "U8", 1) || !isTensor(vectors, "F32", 2) || (counts && !isTensor(counts, "F64", 1))) {
    throw damaged(reader, "its header does not describe words and vectors");
  }
  const [rows, dim] = vectors.shape;
  checkShape(reader.name, { rows, dim });

  // Tensors are taken in the file's order, which another safetensors library may have changed.
  const parts = new Map<Tensor, unknown>();
  let position = 0;
  for (const tensor of [words, vectors, counts ?? []].flat().sort((a, b) => a.data_offsets[0] - b.data_offsets[0])) {
    if (tensor.data_offsets[0] !== position) throw damaged(reader, "its tensors do not follow one another");
    position = tensor.data_offsets[1];
    if (tensor === vectors) parts.set(tensor, await readVectors(reader, rows, dim));
    else if (tensor === words) parts.set(tensor, await readJson(reader, byteLength(tensor), "word list"));
    else
      parts.set(
        tensor,
        new Float64Array(new Uint8Array(await readExactly(reader, byteLength(tensor), "counts")).buffer),
      );
  }

  const wordList = parts.get(words);
  const isWordList =
    Array.isArray(wordList) && wordList.length === rows && wordList.every((word) => typeof word === "string");
  if (!isWordList || (counts && counts.shape[0] !== rows)) throw damaged(reader, "its words do not match its vectors");
  const matrix = parts.get(vectors) as Embedding["matrix"];
  const badRow = matrix.firstNonFiniteRow();
  if (badRow >= 0) throw damaged(reader, `the vector of ${quoted(wordList[badRow])} holds NaN or an infinity`);
  return new Embedding(new Vocabulary(wordList, counts && (parts.get(counts) as Float64Array)), matrix);
}

/** JSON, padded with spaces so that what follows it is aligned. */
function alignedJson(value: unknown): Buffer {
  const json = Buffer.from(JSON.stringify(value));
  return Buffer.concat([json, Buffer.alloc(-json.length & 7, " ")]);
}

export function* writeSafetensors({ words, size, dim, space, vocabulary, matrix }: Embedding): Generator<Uint8Array> {
  const wordList = alignedJson(words);
  let position = 0;
  const describe = (dtype: Tensor["dtype"], ...shape: number[]): Tensor => {
    const start = position;
    position += byteLength({ dtype, shape });
    return { dtype, shape, data_offsets: [start, position] };
  };
  const header = alignedJson({
    __metadata__: { format: "umekomi", version: String(VERSION), space },
    words: describe("U8", wordList.length),
    counts: vocabulary.counts && describe("F64", size),
    vectors: describe("F32", size, dim),
  } satisfies Header);
  yield bytesOf(BigUint64Array.of(BigInt(header.length)));
  yield header;
  yield wordList;
  if (vocabulary.counts) yield bytesOf(vocabulary.counts);
  for (const { values } of matrix.tiles(Math.ceil(2 ** 22 / dim))) yield bytesOf(values);
}
