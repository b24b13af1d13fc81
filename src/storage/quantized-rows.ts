import { type AlgebraKernel, Scratch } from "../runtime/scratch.js";
import { RowBlocks } from "./blocks.js";
import type { Rows, Tile } from "./rows.js";

export type Codes = Int8Array | Uint16Array;

/** Apart from the scratch of the search that takes the tiles. */
const decoder = new Scratch<AlgebraKernel>("algebra");

/** Rows that stay in float16, or in int8 with a scale for each, and become float32 only as they are read. */
export class QuantizedRows implements Rows {
  readonly kind = "quantized";
  readonly dim: number;
  readonly rowCount: number;
  readonly codes: RowBlocks<Codes>;
  /** Given for int8. */
  readonly scales?: Float32Array;

  constructor(codes: RowBlocks<Codes>, scales?: Float32Array) {
    this.dim = codes.dim;
    this.rowCount = codes.rowCount;
    this.codes = codes;
    this.scales = scales;
  }

  row(index: number): Float32Array {
    return this.#decode(index, this.codes.row(index)).slice();
  }

  *tiles(rows: number): Generator<Tile> {
    const buffer = new Float32Array(Math.min(rows, this.rowCount) * this.dim);
    for (const { first, values } of this.codes.tiles(rows)) {
      buffer.set(this.#decode(first, values));
      yield { first, values: buffer.subarray(0, values.length) };
    }
  }

  slice(start: number, end: number): QuantizedRows {
    return new QuantizedRows(
      new RowBlocks(this.dim, this.codes.blocksBetween(start, end)),
      this.scales?.subarray(start, end),
    );
  }

  /** Valid until the next call. */
  #decode(first: number, codes: Codes): Float32Array {
    const rows = codes.length / this.dim;
    const at = decoder.reserve({ codes: codes.byteLength, scales: 4 * rows, out: 4 * codes.length });
    decoder.put(codes, at.codes);
    if (this.scales) {
      decoder.put(this.scales.subarray(first, first + rows), at.scales);
      decoder.kernel.decodeInt8(at.codes, at.scales, rows, this.dim, at.out);
    } else decoder.kernel.decodeFloat16(at.codes, codes.length, at.out);
    return decoder.floats(at.out, codes.length);
  }
}
