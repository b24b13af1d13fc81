import { readSync } from "node:fs";
import { damaged } from "../io/bytes/byte-reader.js";
import { grouped } from "../wording.js";
import { DenseRows, type Tile } from "./dense-rows.js";

/**
 * float32 rows that stay in their file. For a few queries, reading them through one small buffer takes a fraction of
 * the time that fresh memory takes to fill. It has no blocks, so it serves `row` and `tiles` alone.
 */
export class StoredMatrix extends DenseRows {
  override readonly rowCount: number;
  readonly #file: { readonly name: string; readonly descriptor: number; readonly position: number };

  constructor(file: { name: string; descriptor: number; position: number }, rowCount: number, dim: number) {
    super(dim, []);
    this.rowCount = rowCount;
    this.#file = file;
  }

  override row(index: number): Float32Array {
    const values = this.#read(index, new Float32Array(this.dim));
    // A search asks for every row whose estimate is NaN, so this check covers all that it passes.
    if (!values.every(Number.isFinite))
      throw damaged(this.#file.name, `row ${grouped(index + 1)} holds NaN or an infinity`);
    return values;
  }

  override *tiles(rows: number): Generator<Tile> {
    const buffer = new Float32Array(rows * this.dim);
    for (let first = 0; first < this.rowCount; first += rows)
      yield { first, values: this.#read(first, buffer.subarray(0, Math.min(rows, this.rowCount - first) * this.dim)) };
  }

  #read(first: number, values: Float32Array): Float32Array {
    const { name, descriptor, position } = this.#file;
    if (readSync(descriptor, values, 0, values.byteLength, position + 4 * first * this.dim) < values.byteLength)
      throw damaged(name, "it shrank while it was being read");
    return values;
  }
}
