import { damaged } from "../errors.js";
import type { Vector } from "../math/vector.js";
import { readSync } from "../runtime/node/platform.js";
import { grouped } from "../wording.js";
import type { Rows, Tile } from "./rows.js";

export interface RowFile {
  /** What messages call the file. */
  readonly name: string;
  /** Whoever opened it keeps it open for as long as the rows are used. */
  readonly descriptor: number;
  /** Of the first row. */
  readonly position: number;
  readonly numberBytes: number;
}

/** Rows of float32 or float64 that stay in a file. A pass through one small buffer is faster than filling fresh memory. */
export class FileRows implements Rows {
  readonly kind = "file";
  readonly file: RowFile;
  readonly rowCount: number;
  readonly dim: number;

  constructor(file: RowFile, rowCount: number, dim: number) {
    this.file = file;
    this.rowCount = rowCount;
    this.dim = dim;
  }

  row(index: number): Vector {
    const values = this.#read(index, this.#buffer(1));
    // A search asks for every row whose estimate is NaN, so this check covers all that it passes.
    if (!values.every(Number.isFinite))
      throw damaged(this.file.name, `row ${grouped(index + 1)} holds NaN or an infinity`);
    return values;
  }

  *tiles(rows: number): Generator<Tile> {
    const buffer = this.#buffer(Math.min(rows, this.rowCount));
    for (let first = 0; first < this.rowCount; first += rows)
      yield { first, values: this.#read(first, buffer.subarray(0, Math.min(rows, this.rowCount - first) * this.dim)) };
  }

  slice(start: number, end: number): FileRows {
    return new FileRows(
      { ...this.file, position: this.#positionOf(start) },
      Math.min(end, this.rowCount) - start,
      this.dim,
    );
  }

  #buffer(rows: number): Vector {
    return new (this.file.numberBytes === 8 ? Float64Array : Float32Array)(rows * this.dim);
  }

  #positionOf(row: number): number {
    return this.file.position + row * this.dim * this.file.numberBytes;
  }

  #read(first: number, values: Vector): Vector {
    if (readSync(this.file.descriptor, values, 0, values.byteLength, this.#positionOf(first)) < values.byteLength)
      throw damaged(this.file.name, "it shrank while it was being read");
    return values;
  }
}
