import { sharedBuffer } from "../runtime/node/platform.js";
import type { Tile } from "./rows.js";

export const BLOCK_VALUES = 2 ** 26;

export type Numbers = Float32Array | Float64Array | Uint16Array | Int8Array;
export type NumbersType<Values> = { new (buffer: ArrayBuffer): Values; readonly BYTES_PER_ELEMENT: number };

/** Zeroed numbers that worker threads can share. */
export function allocate<Values>(length: number, Values: NumbersType<Values>): Values {
  return new Values(sharedBuffer(length * Values.BYTES_PER_ELEMENT) as ArrayBuffer);
}

export function allocateBlocks<Values>(rowCount: number, dim: number, Values: NumbersType<Values>): Values[] {
  const step = Math.ceil(BLOCK_VALUES / dim);
  return Array.from({ length: Math.ceil(rowCount / step) }, (_, index) =>
    allocate(Math.min(step, rowCount - index * step) * dim, Values),
  );
}

/** Rows of numbers of one type, held in several arrays so that only RAM bounds the size. Blocks may be shared. */
export class RowBlocks<Values extends Numbers> {
  readonly dim: number;
  readonly blocks: readonly Values[];
  readonly rowCount: number;
  /** The first row of each block. */
  readonly #starts: number[] = [];

  constructor(dim: number, blocks: readonly Values[]) {
    this.dim = dim;
    this.blocks = blocks.filter((block) => block.length > 0);
    this.rowCount = 0;
    for (const block of this.blocks) {
      this.#starts.push(this.rowCount);
      this.rowCount += block.length / dim;
    }
  }

  /** A view of one row, not a copy. */
  row(index: number): Values {
    let low = 0;
    let high = this.#starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#starts[middle] <= index) low = middle;
      else high = middle - 1;
    }
    const offset = (index - this.#starts[low]) * this.dim;
    return this.blocks[low].subarray(offset, offset + this.dim) as Values;
  }

  *tiles(rows: number): Generator<Tile<Values>> {
    const step = rows * this.dim;
    for (const [index, block] of this.blocks.entries()) {
      for (let at = 0; at < block.length; at += step)
        yield { first: this.#starts[index] + at / this.dim, values: block.subarray(at, at + step) as Values };
    }
  }

  /** Views of the rows from `start` up to `end`. */
  blocksBetween(start: number, end: number): Values[] {
    const offset = (row: number, block: number) => Math.max(0, row - this.#starts[block]) * this.dim;
    return this.blocks.map((block, index) => block.subarray(offset(start, index), offset(end, index)) as Values);
  }
}
