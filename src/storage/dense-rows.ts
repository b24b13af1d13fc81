import { firstNonFinite } from "../math/products.js";
import type { Vector, VectorType } from "../math/vector.js";
import { copyBytes, sharedBuffer } from "../runtime/node/platform.js";

const BLOCK_VALUES = 2 ** 26;
const FIRST_BLOCK_VALUES = 2 ** 12;

export const MAX_DIM = 65536;

export interface Tile {
  readonly first: number;
  readonly values: Vector;
}

/** Rows that can be visited in order, in memory or not. */
export interface RowSource {
  readonly dim: number;
  readonly rowCount: number;
  /** At most `rows` at a time. A tile may be valid only until the next is taken. */
  tiles(rows: number): Iterable<Tile>;
}

/** Takes rows as they arrive. */
export interface RowStore<Rows extends RowSource = RowSource> {
  /** Appends up to `most` rows, at least one, and returns them to be filled in before the next call. */
  append(most: number): Vector;
  finish(): Rows;
}

/** What is left of a matrix when it is sent to a worker. */
export type SentMatrix = Pick<DenseRows, "dim" | "blocks">;

/** Zeroed numbers that worker threads can share. */
export function allocate(length: number): Float32Array;
export function allocate(length: number, Values: VectorType): Vector;
export function allocate(length: number, Values: VectorType = Float32Array): Vector {
  return new Values(sharedBuffer(length * Values.BYTES_PER_ELEMENT) as ArrayBuffer);
}

/** Rows of numbers, held in blocks so that only RAM bounds the size. Matrices may share blocks. */
export class DenseRows implements RowSource {
  readonly dim: number;
  readonly blocks: readonly Vector[];
  readonly rowCount: number;
  /** The first row of each block. */
  readonly #starts: number[] = [];

  constructor(dim: number, blocks: readonly Vector[]) {
    this.dim = dim;
    this.blocks = blocks.filter((block) => block.length > 0);
    this.rowCount = 0;
    for (const block of this.blocks) {
      this.#starts.push(this.rowCount);
      this.rowCount += block.length / dim;
    }
  }

  static received({ dim, blocks }: SentMatrix): DenseRows {
    return new DenseRows(dim, blocks);
  }

  static zeros(rowCount: number, dim: number, Values: VectorType = Float32Array): DenseRows {
    const step = Math.ceil(BLOCK_VALUES / dim);
    const block = (_: unknown, index: number) => allocate(Math.min(step, rowCount - index * step) * dim, Values);
    return new DenseRows(dim, Array.from({ length: Math.ceil(rowCount / step) }, block));
  }

  /** A view of one row, not a copy. */
  row(index: number): Vector {
    let low = 0;
    let high = this.#starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#starts[middle] <= index) low = middle;
      else high = middle - 1;
    }
    const offset = (index - this.#starts[low]) * this.dim;
    return this.blocks[low].subarray(offset, offset + this.dim);
  }

  *tiles(rows: number): Generator<Tile> {
    const step = rows * this.dim;
    for (const [index, block] of this.blocks.entries()) {
      for (let at = 0; at < block.length; at += step)
        yield { first: this.#starts[index] + at / this.dim, values: block.subarray(at, at + step) };
    }
  }

  /** A view of the rows from `start` up to `end`. */
  slice(start: number, end: number): DenseRows {
    const offset = (row: number, block: number) => Math.max(0, row - this.#starts[block]) * this.dim;
    return new DenseRows(
      this.dim,
      this.blocks.map((block, index) => block.subarray(offset(start, index), offset(end, index))),
    );
  }

  /** A copy of some rows. */
  gather(rows: ArrayLike<number>): DenseRows {
    const copy = DenseRows.zeros(rows.length, this.dim, this.blocks[0]?.constructor as VectorType);
    for (const { first, values } of copy.tiles(rows.length)) this.copyRows(rows, first, values);
    return copy;
  }

  /** Fills `target` with the rows that are listed from place `first` on. */
  copyRows(rows: ArrayLike<number>, first: number, target: Vector): void {
    for (let at = 0, place = first; at < target.length; at += this.dim) target.set(this.row(rows[place++]), at);
  }

  /** Overwrites the rows from `first` on. */
  write(first: number, values: Vector): void {
    let at = 0;
    for (const block of this.slice(first, first + values.length / this.dim).blocks) {
      copyBytes(values.subarray(at, at + block.length), block);
      at += block.length;
    }
  }

  concat(other: DenseRows): DenseRows {
    return new DenseRows(this.dim, [...this.blocks, ...other.blocks]);
  }

  isFinite(): boolean {
    return this.blocks.every((block) => firstNonFinite(block) < 0);
  }
}

/** Builds a matrix as rows arrive, so that a header's claim alone never reserves memory. */
export class DenseRowsBuilder implements RowStore<DenseRows> {
  readonly #dim: number;
  readonly #full: Vector[] = [];
  readonly #spare: Vector[];
  readonly #Values: VectorType;
  #block: Vector;
  #used = 0;

  /** `certainRows` are allocated at once, which spares the garbage collections that each new block sets off. */
  constructor(dim: number, Values: VectorType = Float32Array, certainRows = 0) {
    this.#spare = [...DenseRows.zeros(certainRows, dim, Values).blocks];
    this.#dim = dim;
    this.#Values = Values;
    this.#block = new Values(0);
  }

  append(most = 1): Vector {
    if (this.#used === this.#block.length) {
      this.#full.push(this.#block);
      const values = Math.min(BLOCK_VALUES, Math.max(FIRST_BLOCK_VALUES, 4 * this.#used));
      this.#block = this.#spare.shift() ?? allocate(Math.ceil(values / this.#dim) * this.#dim, this.#Values);
      this.#used = 0;
    }
    const rows = this.#block.subarray(this.#used, this.#used + most * this.#dim);
    this.#used += rows.length;
    return rows;
  }

  finish(): DenseRows {
    return new DenseRows(this.#dim, [...this.#full, this.#block.subarray(0, this.#used)]);
  }
}
