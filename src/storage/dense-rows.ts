import { firstNonFinite } from "../math/products.js";
import type { Vector, VectorType } from "../math/vector.js";
import { copyBytes } from "../runtime/node/platform.js";
import { allocate, allocateBlocks, BLOCK_VALUES, RowBlocks } from "./blocks.js";
import { chunkTiles, type RowStore, type Rows } from "./rows.js";

const FIRST_BLOCK_VALUES = 2 ** 12;

/** What is left of dense rows when they are sent to a worker. */
export type SentMatrix = Pick<DenseRows, "dim" | "blocks">;

/** Rows of float32 or float64 in memory. This is the one kind that can be written to. */
export class DenseRows extends RowBlocks<Vector> implements Rows {
  readonly kind = "dense";

  static received({ dim, blocks }: SentMatrix): DenseRows {
    return new DenseRows(dim, blocks);
  }

  static zeros(rowCount: number, dim: number, Values: VectorType = Float32Array): DenseRows {
    return new DenseRows(dim, allocateBlocks(rowCount, dim, Values));
  }

  /** The rows themselves if they are dense, and otherwise a copy. */
  static from(rows: Rows): DenseRows {
    return rows instanceof DenseRows ? rows : DenseRows.copyOf(rows);
  }

  static copyOf(rows: Rows): DenseRows {
    const copy = DenseRows.zeros(
      rows.rowCount,
      rows.dim,
      rows.rowCount > 0 ? (rows.row(0).constructor as VectorType) : undefined,
    );
    for (const { first, values } of chunkTiles(rows)) copy.write(first, values);
    return copy;
  }

  slice(start: number, end: number): DenseRows {
    return new DenseRows(this.dim, this.blocksBetween(start, end));
  }

  /** A copy of some rows. */
  gather(rows: ArrayLike<number>): DenseRows {
    const copy = DenseRows.zeros(rows.length, this.dim, this.blocks[0]?.constructor as VectorType);
    for (const { first, values } of copy.tiles(rows.length)) this.copyRows(rows, first, values);
    return copy;
  }

  /** Some rows, for reading only. The first so many need no copy. */
  select(rows: readonly number[]): DenseRows {
    return rows.every((row, place) => row === place) ? this.slice(0, rows.length) : this.gather(rows);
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
export class DenseRowsBuilder implements RowStore {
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
