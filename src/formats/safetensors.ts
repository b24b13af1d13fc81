// The native file. docs/files.md specifies it.
import { buffer } from "node:stream/consumers";
import { Embedding, vectorFault } from "../embedding/embedding.js";
import { GEOMETRIES } from "../embedding/geometry.js";
import { type RowMatrix, RowMatrixBuilder } from "../embedding/matrix.js";
import { SPACES, type Space } from "../embedding/options.js";
import { Vocabulary } from "../embedding/vocabulary.js";
import { InputError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { type TextSettings, textOptions } from "../tokenize/options.js";
import { grouped, quoted } from "../wording.js";
import { type ByteReader, bytesOf } from "./byte-reader.js";
import { checkShape, cutShort, type ReadContext } from "./row-collector.js";

const VERSION = 1;
const MAX_HEADER_BYTES = 2 ** 23;
const VECTOR_TYPES = { euclidean: "F32", poincare: "F64" } as const;
const ITEM_BYTES = { U8: 1, U32: 4, F32: 4, F64: 8 };

interface Tensor {
  dtype: keyof typeof ITEM_BYTES;
  shape: number[];
  data_offsets: [number, number];
}

interface Header {
  __metadata__?: Record<string, string>;
  words?: Tensor;
  counts?: Tensor;
  edges?: Tensor;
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

function parseJson(reader: ByteReader, bytes: Buffer, part: string): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw damaged(reader, `its ${part} is not valid JSON`);
  }
}

async function readHeader(reader: ByteReader): Promise<Header> {
  const length = (await readExactly(reader, 8, "header")).readUInt32LE();
  if (length > MAX_HEADER_BYTES) throw damaged(reader, "its header is too long");
  const header = parseJson(reader, await readExactly(reader, length, "header"), "header") as Header;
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
  if (!SPACES.includes(space as Space)) throw damaged(reader, `${quoted(String(space))} is no known space`);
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

async function readVectors(reader: ByteReader, [rows, dim]: number[], space: Space) {
  const builder = new RowMatrixBuilder(dim, GEOMETRIES[space].Values);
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

/** The bytes of each small tensor, and the matrix. They are taken in the file's order, which other writers change. */
async function readTensors(reader: ByteReader, vectors: Tensor, others: Tensor[], space: Space) {
  const bytes = new Map<Tensor | undefined, ArrayBuffer>();
  let matrix: RowMatrix | undefined;
  let position = 0;
  for (const tensor of [...others, vectors].sort((a, b) => a.data_offsets[0] - b.data_offsets[0])) {
    if (tensor.data_offsets[0] !== position) throw damaged(reader, "its tensors do not follow one another");
    position = tensor.data_offsets[1];
    if (tensor === vectors) matrix = await readVectors(reader, tensor.shape, space);
    else bytes.set(tensor, new Uint8Array(await readExactly(reader, byteLength(tensor), "tables")).buffer);
  }
  return { bytes, matrix: matrix as RowMatrix };
}

function parseTextSettings(reader: ByteReader, json: string | undefined): TextSettings | undefined {
  if (json === undefined) return undefined;
  try {
    return resolveOptions(textOptions, JSON.parse(json)) as TextSettings;
  } catch {
    throw damaged(reader, "its text settings are not valid");
  }
}

export async function readSafetensors(reader: ByteReader, context: ReadContext): Promise<Embedding> {
  const { words, counts, edges, vectors, __metadata__ } = await readHeader(reader);
  const space = __metadata__?.space as Space;
  if (context.space && context.space !== space)
    throw new InputError(`${reader.name} says that its space is ${space}. Leave out --space.`);
  const optionalAreSound = (!counts || isTensor(counts, "F64", 1)) && (!edges || isTensor(edges, "U32", 2));
  if (!isTensor(words, "U8", 1) || !isTensor(vectors, VECTOR_TYPES[space], 2) || !optionalAreSound) {
    throw damaged(reader, "its header does not describe words and vectors");
  }
  const [rows, dim] = vectors.shape;
  checkShape(reader.name, { rows, dim });

  const { bytes, matrix } = await readTensors(reader, vectors, [words, counts || [], edges || []].flat(), space);
  const wordList = parseJson(reader, Buffer.from(bytes.get(words) as ArrayBuffer), "word list");
  const countList = counts ? new Float64Array(bytes.get(counts) as ArrayBuffer) : undefined;
  const edgeList = edges ? new Uint32Array(bytes.get(edges) as ArrayBuffer) : undefined;
  const isWordList =
    Array.isArray(wordList) && wordList.length === rows && wordList.every((word) => typeof word === "string");
  if (
    !isWordList ||
    (countList && countList.length !== rows) ||
    (edges && edges.shape[1] !== 2) ||
    edgeList?.some((row) => row >= rows)
  ) {
    throw damaged(reader, "its tables do not match its vectors");
  }
  for (const { first, values } of matrix.tiles(1)) {
    const fault = vectorFault(values, space);
    if (fault) throw damaged(reader, `the vector of ${quoted(wordList[first])} ${fault}`);
  }
  return new Embedding(new Vocabulary(wordList, countList), matrix, {
    space,
    edges: edgeList,
    textSettings: parseTextSettings(reader, __metadata__?.text),
  });
}

/** JSON, padded with spaces so that what follows it is aligned. */
function alignedJson(value: unknown): Buffer {
  const json = Buffer.from(JSON.stringify(value));
  return Buffer.concat([json, Buffer.alloc(-json.length & 7, " ")]);
}

export function* writeSafetensors({
  words,
  size,
  dim,
  space,
  vocabulary,
  matrix,
  edges,
  textSettings,
}: Embedding): Generator<Uint8Array> {
  const wordList = alignedJson(words);
  let position = 0;
  const describe = (dtype: Tensor["dtype"], ...shape: number[]): Tensor => {
    const start = position;
    position += byteLength({ dtype, shape });
    return { dtype, shape, data_offsets: [start, position] };
  };
  const header = alignedJson({
    __metadata__: {
      format: "umekomi",
      version: String(VERSION),
      space,
      ...(textSettings && { text: JSON.stringify(textSettings) }),
    },
    words: describe("U8", wordList.length),
    counts: vocabulary.counts && describe("F64", size),
    edges: edges && describe("U32", edges.length / 2, 2),
    vectors: describe(VECTOR_TYPES[space], size, dim),
  } satisfies Header);
  yield bytesOf(BigUint64Array.of(BigInt(header.length)));
  yield header;
  yield wordList;
  if (vocabulary.counts) yield bytesOf(vocabulary.counts);
  if (edges) yield bytesOf(edges);
  for (const { values } of matrix.tiles(Math.ceil(2 ** 22 / dim))) yield bytesOf(values);
}
