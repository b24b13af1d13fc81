import { Matrix } from "ml-matrix";
import { pause } from "../compute/pool.js";
import { dotRows } from "../compute/products.js";
import type { RowMatrix } from "../embedding/matrix.js";
import { addScaled, length } from "../embedding/vector.js";

/** Products are float32 within a tile and float64 across tiles. */
const TILE_ROWS = 256;

/** Chosen rows of a matrix, each scaled to unit length and then centred. */
export class CentredRows {
  readonly dim: number;
  readonly mean: Float64Array;
  /** Each row's length as stored. */
  readonly lengths: Float64Array;
  readonly #matrix: RowMatrix;
  readonly #rows: readonly number[];

  constructor(matrix: RowMatrix, rows: readonly number[]) {
    this.dim = matrix.dim;
    this.#matrix = matrix;
    this.#rows = rows;
    this.mean = new Float64Array(matrix.dim);
    this.lengths = new Float64Array(rows.length);
    for (const [index, row] of rows.entries()) {
      this.lengths[index] = length(matrix.row(row));
      addScaled(this.mean, matrix.row(row), 1 / this.lengths[index] / rows.length);
    }
  }

  /** The tile that starts at `first`, transposed: dot products of its rows are then sums over words. */
  transposedTile(first: number): Float32Array {
    const { dim, mean } = this;
    const tile = new Float32Array(dim * TILE_ROWS);
    for (const [column, row] of this.#rows.slice(first, first + TILE_ROWS).entries()) {
      const vector = this.#matrix.row(row);
      const scale = 1 / this.lengths[first + column];
      for (let i = 0; i < dim; i++) tile[i * TILE_ROWS + column] = vector[i] * scale - mean[i];
    }
    return tile;
  }
}

function addProducts(sums: Float64Array[], left: Float32Array, right: Float32Array, scale: number): void {
  const { values, stride } = dotRows({ rows: left }, { rows: right }, TILE_ROWS);
  for (const [row, sum] of sums.entries()) addScaled(sum, values.subarray(row * stride), scale);
}

/** XᵀX / n, XᵀY / n and YᵀY / n, in one pass. A linear map needs nothing else from the rows. */
export async function covariances(x: CentredRows, y: CentredRows, signal?: AbortSignal) {
  const zeros = (rows: number, columns: number) => Array.from({ length: rows }, () => new Float64Array(columns));
  const [xx, xy, yy] = [zeros(x.dim, x.dim), zeros(x.dim, y.dim), zeros(y.dim, y.dim)];
  const count = x.lengths.length;
  for (let first = 0; first < count; first += TILE_ROWS) {
    await pause(signal);
    const [left, right] = [x.transposedTile(first), y.transposedTile(first)];
    addProducts(xx, left, left, 1 / count);
    addProducts(xy, left, right, 1 / count);
    addProducts(yy, right, right, 1 / count);
  }
  return { xx: new Matrix(xx), xy: new Matrix(xy), yy: new Matrix(yy) };
}
