import { addGram } from "../../math/products.js";
import { length, type Vector } from "../../math/vector.js";
import { defineTask } from "../../runtime/pool.js";
import { DenseRows, type SentMatrix } from "../../storage/dense-rows.js";
import type { Pairs } from "./pairs.js";

/** Products are float32 within a tile and float64 across tiles. */
const TILE_ROWS = 128;

export interface GramJob {
  readonly source: SentMatrix;
  readonly target: SentMatrix;
  readonly pairs: Pairs;
  /** Whether rows are scaled to unit length first. */
  readonly unit: boolean;
}

export function copyScaled(row: Vector, scale: number, tile: Float32Array, start: number): void {
  for (let i = 0; i < row.length; i++) tile[start + i] = row[i] * scale;
}

/** The lower triangle of ZᵀZ, where Z has a row [x, y, 1] for each pair. It is added to `earlier`, if that is given. */
export function sumGram({ pairs, unit, ...sent }: GramJob, earlier?: Float64Array): Float64Array {
  const [source, target] = [DenseRows.received(sent.source), DenseRows.received(sent.target)];
  const width = source.dim + target.dim + 1;
  const sums = earlier ?? new Float64Array(width * width);
  const tile = new Float32Array(TILE_ROWS * width).fill(1);
  for (let first = 0; first < pairs.source.length; first += TILE_ROWS) {
    const count = Math.min(TILE_ROWS, pairs.source.length - first);
    for (let index = 0; index < count; index++) {
      const [x, y] = [source.row(pairs.source[first + index]), target.row(pairs.target[first + index])];
      copyScaled(x, unit ? 1 / length(x) : 1, tile, index * width);
      copyScaled(y, unit ? 1 / length(y) : 1, tile, index * width + source.dim);
    }
    addGram(sums, tile.subarray(0, count * width), width);
  }
  return sums;
}

export const gramTask = defineTask(import.meta.url, sumGram);
