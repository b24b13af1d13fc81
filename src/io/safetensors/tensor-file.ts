// The safetensors container: the length of a JSON header, that header, and the tensors that it describes.

import { InputError } from "../../errors.js";
import type { Vector } from "../../math/vector.js";
import { bytesOf } from "../../runtime/scratch.js";
import { DenseRows, type RowSource } from "../../storage/dense-rows.js";
import { type ByteReader, damaged, type Seekable } from "../bytes/byte-reader.js";
import { chunkTiles } from "../capacity.js";
import { ITEM_BYTES, type NumberType, readNumbers } from "../reading/numbers.js";

const MAX_HEADER_BYTES = 2 ** 23;
const ARRAYS = { U8: Uint8Array, U32: Uint32Array, F32: Float32Array, F64: Float64Array };

export interface Tensor {
  readonly dtype: NumberType;
  readonly shape: readonly number[];
}

export type FilledTensor = Tensor & { readonly chunks: Iterable<ArrayBufferView> };
type TensorEntry = Tensor & { readonly data_offsets: [number, number] };

export function isTensorFile(head: Buffer): boolean {
  return head.length > 8 && head.readUInt32LE(4) === 0 && head.toString("latin1", 8, 9) === "{";
}

function byteLength({ dtype, shape }: Tensor): number {
  return shape.reduce((bytes, size) => bytes * size, ITEM_BYTES[dtype]);
}

function isSound(entry: TensorEntry): boolean {
  if (!Array.isArray(entry?.shape) || !Array.isArray(entry.data_offsets)) return false;
  const [start, end] = entry.data_offsets;
  const sizesAreWhole = [...entry.shape, start, end].every((size) => Number.isSafeInteger(size) && size >= 0);
  return sizesAreWhole && (!Object.hasOwn(ITEM_BYTES, entry.dtype) || end - start === byteLength(entry));
}

export class TensorFile {
  readonly name: string;
  readonly metadata: Record<string, string | undefined>;
  /** Those whose type is known. */
  readonly tensors: Map<string, TensorEntry>;
  readonly #reader: ByteReader;
  readonly #start: number;

  private constructor(reader: ByteReader, metadata: object, entries: [string, TensorEntry][]) {
    this.name = reader.name;
    this.metadata = { ...metadata };
    this.tensors = new Map(entries.filter(([, { dtype }]) => Object.hasOwn(ITEM_BYTES, dtype)));
    this.#reader = reader;
    this.#start = reader.position;
  }

  /** The reader must have a `file`. */
  static async open(reader: ByteReader): Promise<TensorFile> {
    const length = (await reader.take(8, "header")).readUInt32LE();
    if (length > MAX_HEADER_BYTES) throw damaged(reader.name, "its header is too long");
    const { __metadata__, ...tensors } = parseJson(
      reader.name,
      await reader.take(length, "header"),
      "header",
    ) as Record<string, TensorEntry>;
    const entries = Object.entries(tensors);
    if (!entries.every(([, entry]) => isSound(entry)))
      throw damaged(reader.name, "its header does not describe tensors");
    const room = (reader.file as Seekable).size - reader.position;
    const cut = entries.find(([, { data_offsets }]) => data_offsets[1] > room);
    if (cut) throw damaged(reader.name, `it ends in its ${cut[0]}`);
    return new TensorFile(reader, __metadata__, entries);
  }

  /** A tensor's description, if the file has it. It must have the type and the shape, where `undefined` is any size. */
  describe(name: string, types: readonly NumberType[], shape: readonly (number | undefined)[]): Tensor | undefined {
    const tensor = this.tensors.get(name);
    const fits =
      tensor?.shape.length === shape.length &&
      shape.every((size, axis) => (size ?? tensor.shape[axis]) === tensor.shape[axis]);
    if (tensor && !(fits && types.includes(tensor.dtype)))
      throw damaged(this.name, `its ${name} do not match the rest`);
    return tensor;
  }

  /** A small tensor, if the file has it. */
  async array<Type extends keyof typeof ARRAYS>(name: string, type: Type, ...shape: (number | undefined)[]) {
    const tensor = this.describe(name, [type], shape);
    if (!tensor) return undefined;
    const array = new ARRAYS[type](byteLength(tensor) / ITEM_BYTES[type]);
    await this.#seek(name, 0);
    await this.#reader.readInto(array);
    return array as InstanceType<(typeof ARRAYS)[Type]>;
  }

  /** Fills `target` with a tensor's numbers from `index`. Returns how many it read. */
  async numbers(name: string, index: number, target: Vector): Promise<number> {
    return readNumbers(this.#reader, await this.#seek(name, index), target);
  }

  /** A float32 matrix, if the file has it. */
  async matrix(name: string, rows: number | undefined, dim: number): Promise<DenseRows | undefined> {
    const tensor = this.describe(name, ["F32"], [rows, dim]);
    if (!tensor) return undefined;
    const matrix = DenseRows.zeros(tensor.shape[0], dim);
    for (const { first, values } of matrix.tiles(matrix.rowCount)) await this.numbers(name, first * dim, values);
    if (!matrix.isFinite()) throw damaged(this.name, `its ${name} hold NaN or an infinity`);
    return matrix;
  }

  positionOf(name: string): number {
    return this.#start + (this.tensors.get(name) as TensorEntry).data_offsets[0];
  }

  async #seek(name: string, index: number): Promise<NumberType> {
    const { dtype } = this.tensors.get(name) as TensorEntry;
    await this.#reader.seek(this.positionOf(name) + index * ITEM_BYTES[dtype]);
    return dtype;
  }
}

export function parseJson(name: string, json: { toString(): string }, part: string): unknown {
  try {
    return JSON.parse(json.toString());
  } catch {
    throw damaged(name, `its ${part} is not valid JSON`);
  }
}

/** JSON, padded with spaces so that what follows it is aligned. */
export function alignedJson(value: unknown): Buffer {
  const json = Buffer.from(JSON.stringify(value));
  return Buffer.concat([json, Buffer.alloc(-json.length & 7, " ")]);
}

export function arrayTensor(dtype: NumberType, array: ArrayBufferView | undefined, ...rowShape: number[]) {
  return (
    array && { dtype, shape: [array.byteLength / byteLength({ dtype, shape: rowShape }), ...rowShape], chunks: [array] }
  );
}

export function matrixTensor(
  dtype: NumberType,
  matrix: RowSource | undefined,
  encode = (values: Vector): ArrayBufferView => values,
) {
  function* chunks(source: RowSource) {
    for (const { values } of chunkTiles(source)) yield encode(values);
  }
  return matrix && { dtype, shape: [matrix.rowCount, matrix.dim], chunks: chunks(matrix) };
}

/** Tensors and metadata that are undefined are left out. */
export function* writeTensorFile(
  metadata: Record<string, string | undefined>,
  tensors: Record<string, FilledTensor | undefined>,
) {
  const present = Object.entries(tensors).filter((entry): entry is [string, FilledTensor] => entry[1] !== undefined);
  let position = 0;
  const entries = present.map(([name, { dtype, shape }]) => {
    const start = position;
    position += byteLength({ dtype, shape });
    return [name, { dtype, shape, data_offsets: [start, position] }];
  });
  const header = alignedJson({ __metadata__: metadata, ...Object.fromEntries(entries) });
  yield bytesOf(BigUint64Array.of(BigInt(header.length)));
  yield header;
  for (const [, { chunks }] of present) for (const chunk of chunks) yield bytesOf(chunk);
}

/** Refuses a file of a later release. */
export function checkVersion({ name, metadata }: TensorFile, version: number): void {
  if (metadata.version === String(version)) return;
  throw new InputError(
    `${name} has format version ${metadata.version}, and this release reads version ${version}. Update umekomi.`,
    { code: "LATER_VERSION", path: name, found: metadata.version, limit: version },
  );
}
