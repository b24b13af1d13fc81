import { appendFileSync, readSync } from "node:fs";
import type { Vector, VectorType } from "../math/vector.js";
import { bytesOf } from "../runtime/scratch.js";
import type { RowSource, RowStore, Tile } from "../storage/dense-rows.js";

const BUFFER_VALUES = 2 ** 21;

/** Keeps rows out of memory: in a file, or with no file nowhere at all. */
export class PassingRows implements RowStore, RowSource {
  readonly dim: number;
  rowCount = 0;
  readonly #Values: VectorType;
  readonly #descriptor?: number;
  readonly #buffer: Vector;
  #used = 0;

  constructor(dim: number, Values: VectorType, descriptor?: number) {
    this.dim = dim;
    this.#Values = Values;
    this.#descriptor = descriptor;
    this.#buffer = new Values(Math.ceil(BUFFER_VALUES / dim) * dim);
  }

  append(most: number): Vector {
    if (this.#used === this.#buffer.length) this.finish();
    const rows = this.#buffer.subarray(this.#used, this.#used + most * this.dim);
    this.#used += rows.length;
    this.rowCount += rows.length / this.dim;
    return rows;
  }

  finish(): RowSource {
    if (this.#descriptor !== undefined) appendFileSync(this.#descriptor, bytesOf(this.#buffer.subarray(0, this.#used)));
    this.#used = 0;
    return this;
  }

  *tiles(rows: number): Generator<Tile> {
    for (let first = 0; first < this.rowCount; first += rows) {
      const values = new this.#Values(Math.min(rows, this.rowCount - first) * this.dim);
      readSync(this.#descriptor as number, values, 0, values.byteLength, first * this.dim * values.BYTES_PER_ELEMENT);
      yield { first, values };
    }
  }
}
