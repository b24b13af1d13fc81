// Vectors in fewer bits: float16, or int8 with a scale for each row.
import { toHalves } from "../math/float16.js";
import type { Vector } from "../math/vector.js";
import { RowBlocks } from "./blocks.js";
import { QuantizedRows } from "./quantized-rows.js";
import { chunkTiles, type Rows, type Tile } from "./rows.js";

/** The highest size in each row, times `factor`. */
export function peaks(values: Vector, dim: number, factor: number): Float32Array {
  const found = new Float32Array(values.length / dim);
  for (let row = 0, at = 0; row < found.length; row++) {
    let peak = 0;
    for (const end = at + dim; at < end; at++) if (Math.abs(values[at]) > peak) peak = Math.abs(values[at]);
    found[row] = peak * factor;
  }
  return found;
}

export function toInt8(values: Vector, dim: number): Int8Array {
  const steps = new Int8Array(values.length);
  for (const [row, scale] of peaks(values, dim, 1 / 127).entries()) {
    // Truncating a positive number rounds it down, several times as fast as Math.round.
    for (let at = row * dim; scale > 0 && at < (row + 1) * dim; at++)
      steps[at] = Math.max(1, Math.min(255, (values[at] / scale + 128.5) | 0)) - 128;
  }
  return steps;
}

/** What each row's int8 numbers are multiplied by. */
export function int8Scales(matrix: Rows): Float32Array {
  const scales = new Float32Array(matrix.rowCount);
  for (const { first, values } of chunkTiles(matrix)) scales.set(peaks(values, matrix.dim, 1 / 127), first);
  return scales;
}

/** The rows as they would read back, a tile at a time. */
export function roundedRows(matrix: Rows, precision: "float16" | "int8"): Pick<Rows, "dim" | "rowCount" | "tiles"> {
  const { dim, rowCount } = matrix;
  function* tiles(rows: number): Generator<Tile> {
    for (const { first, values } of matrix.tiles(rows)) {
      const codes = precision === "int8" ? toInt8(values, dim) : toHalves(values as Float32Array);
      const scales = precision === "int8" ? peaks(values, dim, 1 / 127) : undefined;
      for (const tile of new QuantizedRows(new RowBlocks(dim, [codes]), scales).tiles(rows))
        yield { first, values: tile.values };
    }
  }
  return { dim, rowCount, tiles };
}
