import { damaged, InputError } from "../../errors.js";
import type { Vector } from "../../math/vector.js";
import { crc32 } from "../../runtime/node/platform.js";
import { bytesOf } from "../../runtime/scratch.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { ByteReader, Seekable } from "../bytes/byte-reader.js";
import { ITEM_BYTES, isStoredAs, type NumberType, readNumbers } from "../reading/numbers.js";
import { byteLength, CHECKSUMS, checkedHeader, type Tensor, type TensorMetadata } from "./tensor.js";

/** The format's own limit. */
const MAX_HEADER_BYTES = 1e8;
const PIECE_BYTES = 2 ** 20;
const PIECES_AHEAD = 4;
const ARRAYS = { U8: Uint8Array, U32: Uint32Array, F32: Float32Array, F64: Float64Array };

type TensorEntry = Tensor & { readonly data_offsets: [number, number] };

function isSound(entry: TensorEntry): boolean {
  if (!Array.isArray(entry?.shape) || !Array.isArray(entry.data_offsets)) return false;
  const [start, end] = entry.data_offsets;
  const sizesAreWhole = [...entry.shape, start, end].every((size) => Number.isSafeInteger(size) && size >= 0);
  return sizesAreWhole && (!Object.hasOwn(ITEM_BYTES, entry.dtype) || end - start === byteLength(entry));
}

export class TensorFile {
  readonly name: string;
  readonly metadata: TensorMetadata;
  /** Those whose type is known. */
  readonly tensors: Map<string, TensorEntry>;
  readonly #reader: ByteReader;
  readonly #start: number;
  /** For each tensor, the checksum that the file states, and that of the bytes read in order so far. */
  readonly #checksums = new Map<string, { stated: number; running: number; bytes: number }>();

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

  /**
   * Call it first for a file of our own. It refuses a later version, and from then on each tensor that is read whole is
   * held to its checksum. The first release wrote none.
   */
  async checkOwn(latestVersion: number): Promise<number> {
    const { name, metadata } = this;
    const version = Number(metadata.version);
    if (!(version >= 1 && version <= latestVersion)) {
      throw new InputError(
        `${name} has format version ${metadata.version}, and this release reads up to version ${latestVersion}. Update umekomi.`,
        { code: "LATER_VERSION", path: name, found: metadata.version, limit: latestVersion },
      );
    }
    const { text, names } = checkedHeader(metadata, this.tensors);
    const bytes = await this.array(CHECKSUMS, "U8", undefined, 4);
    if (!bytes || !crc32) return version;
    const [header, ...sums] = new Uint32Array(bytes.buffer);
    if (header !== crc32(text)) throw this.#changed("header");
    for (const [index, tensor] of names.entries())
      this.#checksums.set(tensor, { stated: sums[index], running: 0, bytes: 0 });
    return version;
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
    await this.raw(name, 0, array);
    return array as InstanceType<(typeof ARRAYS)[Type]>;
  }

  /** Fills `target` with a tensor's numbers from `index`. Returns how many it read. */
  async numbers(name: string, index: number, target: Vector): Promise<number> {
    const { dtype } = this.tensors.get(name) as TensorEntry;
    if (isStoredAs(dtype, target)) return this.raw(name, index, target).then(() => target.length);
    await this.#reader.seek(this.positionOf(name) + index * ITEM_BYTES[dtype]);
    return readNumbers(this.#reader, dtype, target);
  }

  /** The same, for a `target` of the tensor's own type. Each piece is verified while the next ones are being read. */
  async raw(name: string, index: number, target: ArrayBufferView): Promise<void> {
    const bytes = bytesOf(target);
    const offset = index * ITEM_BYTES[(this.tensors.get(name) as TensorEntry).dtype];
    const reads: Promise<void>[] = [];
    const piece = (number: number) => bytes.subarray(number * PIECE_BYTES, (number + 1) * PIECE_BYTES);
    const count = Math.ceil(bytes.length / PIECE_BYTES);
    for (let number = 0; number < count; number++) {
      while (reads.length < Math.min(count, number + PIECES_AHEAD)) {
        const position = this.positionOf(name) + offset + reads.length * PIECE_BYTES;
        reads.push((this.#reader.file as Seekable).readAt(piece(reads.length), position));
        // A failure is thrown when its turn comes, and must not count as unhandled until then.
        reads.at(-1)?.catch(() => {});
      }
      await reads[number];
      this.#verify(name, offset + number * PIECE_BYTES, piece(number));
    }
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

  #verify(name: string, offset: number, read: Uint8Array): void {
    const [sum, tensor] = [this.#checksums.get(name), this.tensors.get(name) as TensorEntry];
    if (sum?.bytes !== offset) return;
    sum.running = crc32(read, sum.running);
    sum.bytes += read.length;
    if (sum.bytes === byteLength(tensor) && sum.running !== sum.stated) throw this.#changed(name);
  }

  #changed(part: string): InputError {
    return new InputError(
      `${this.name} is damaged: the bytes of its ${part} have changed since it was saved, as their checksum shows.`,
      { code: "DAMAGED_FILE", path: this.name, found: part },
    );
  }
}

export function parseJson(name: string, json: { toString(): string }, part: string): unknown {
  try {
    return JSON.parse(json.toString());
  } catch {
    throw damaged(name, `its ${part} is not valid JSON`);
  }
}
