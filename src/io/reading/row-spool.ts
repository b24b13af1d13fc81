import { appendFileSync } from "node:fs";
import type { Vector, VectorType } from "../../math/vector.js";
import { bytesOf } from "../../runtime/scratch.js";
import { DenseRows } from "../../storage/dense-rows.js";
import { FileRows } from "../../storage/file-rows.js";
import type { RowStore, Rows } from "../../storage/rows.js";

const BUFFER_VALUES = 2 ** 21;

/** Keeps rows out of memory: in a temporary file, or with no file nowhere at all. */
export class RowSpool implements RowStore {
  readonly #dim: number;
  readonly #descriptor?: number;
  readonly #buffer: Vector;
  #used = 0;
  #written = 0;

  constructor(dim: number, Values: VectorType, descriptor?: number) {
    this.#dim = dim;
    this.#descriptor = descriptor;
    this.#buffer = new Values(Math.ceil(BUFFER_VALUES / dim) * dim);
  }

  append(most: number): Vector {
    if (this.#used === this.#buffer.length) this.#flush();
    const rows = this.#buffer.subarray(this.#used, this.#used + most * this.#dim);
    this.#used += rows.length;
    return rows;
  }

  finish(): Rows {
    this.#flush();
    if (this.#descriptor === undefined) return new DenseRows(this.#dim, []);
    const file = {
      name: "the temporary file",
      descriptor: this.#descriptor,
      position: 0,
      numberBytes: this.#buffer.BYTES_PER_ELEMENT,
    };
    return new FileRows(file, this.#written / this.#dim, this.#dim);
  }

  #flush(): void {
    if (this.#descriptor !== undefined) appendFileSync(this.#descriptor, bytesOf(this.#buffer.subarray(0, this.#used)));
    this.#written += this.#used;
    this.#used = 0;
  }
}
