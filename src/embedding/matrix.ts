import type { Vector } from "./vector.js";

const BLOCK_VALUES = 2 ** 22;
const FIRST_BLOCK_VALUES = 2 ** 12;

export const MAX_DIM = 65536;

/** Rows of numbers, held in blocks so that only RAM bounds the size. Matrices may share blocks. */
export class RowMatrix {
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

  /** Views of the first `limit` rows, at most `rows` at a time. */
  *tiles(rows: number, limit = this.rowCount): Generator<{ first: number; values: Vector }> {
    for (const [index, block] of this.blocks.entries()) {
      const start = this.#starts[index];
      const count = Math.min(block.length / this.dim, limit - start);
      for (let row = 0; row < count; row += rows) {
        yield { first: start + row, values: block.subarray(row * this.dim, Math.min(row + rows, count) * this.dim) };
      }
    }
  }

  concat(other: RowMatrix): RowMatrix {
    return new RowMatrix(this.dim, [...this.blocks, ...other.blocks]);
  }

  /** The first row that holds NaN or an infinity, or -1. */
  firstNonFiniteRow(): number {
    for (const { first, values } of this.tiles(BLOCK_VALUES)) {
      for (let at = 0; at < values.length; at++) {
        if (!Number.isFinite(values[at])) return first + Math.floor(at / this.dim);
      }
    }
    return -1;
  }
}

/** Builds a matrix as rows arrive, so that a header's claim alone never reserves memory. */
export class RowMatrixBuilder {
  readonly #dim: number;
  readonly #full: Vector[] = [];
  readonly #Values: new (
    length: number,
  ) => Vector;
  #block: Vector;
  #used = 0;

  constructor(dim: number, Values: new (length: number) => Vector = Float32Array) {
    this.#dim = dim;
    this.#Values = Values;
    this.#block = new Values(0);
  }

  /** Appends up to `most` rows, at least one, and returns them to be filled in. */
  append(most = 1): Vector {
    if (this.#used === this.#block.length) {
      this.#full.push(this.#block);
      const values = Math.min(BLOCK_VALUES, Math.max(FIRST_BLOCK_VALUES, 4 * this.#used));
      this.#block = new this.#Values(Math.ceil(values / this.#dim) * this.#dim);
      this.#used = 0;
    }
    const rows = this.#block.subarray(this.#used, this.#used + most * this.#dim);
    this.#used += rows.length;
    return rows;
  }

  finish(): RowMatrix {
    return new RowMatrix(this.#dim, [...this.#full, this.#block.subarray(0, this.#used)]);
  }
}
