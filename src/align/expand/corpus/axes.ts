// The principal directions of a base, along which contexts are summed.
import { EigenvalueDecomposition } from "ml-matrix";
import { addGram, blendRows, measureRows, multiply } from "../../../math/products.js";
import { symmetricMatrix } from "../../../math/symmetric.js";
import { defineTask, type Pool } from "../../../runtime/pool.js";
import { DenseRows, type SentMatrix } from "../../../storage/dense-rows.js";

const TILE_ROWS = 256;
/** The axes come from a sample of the frequent words, which are most of any text. */
const [FREQUENT_ROWS, SAMPLE_ROWS] = [30_000, 4000];

export interface Axes {
  /** Of the unit rows. */
  readonly mean: Float32Array;
  /** One in each row, the strongest first. */
  readonly directions: number[][];
  readonly variances: readonly number[];
}

/** Calls `visit` with tiles of the rows, at unit length and less `mean`. */
export function forEachCentred(
  matrix: DenseRows,
  rows: readonly number[],
  mean: Float32Array,
  visit: (tile: Float32Array, first: number) => void,
) {
  for (let first = 0; first < rows.length; first += TILE_ROWS) {
    const tile = new Float32Array(Math.min(TILE_ROWS, rows.length - first) * matrix.dim);
    matrix.copyRows(rows, first, tile);
    const scales = measureRows(tile, mean).squares.map((square) => 1 / (Math.sqrt(square) || 1));
    blendRows(
      tile,
      scales,
      mean,
      scales.map(() => -1),
    );
    visit(tile, first);
  }
}

export function axesOf({ sent, rows }: { sent: SentMatrix; rows: readonly number[] }): Axes {
  const matrix = DenseRows.received(sent);
  const { dim } = matrix;
  const mean = new Float32Array(dim);
  forEachCentred(matrix, rows, new Float32Array(dim), (tile) => {
    const count = tile.length / dim;
    for (const [i, sum] of multiply(new Float32Array(count).fill(1), tile, count).entries())
      mean[i] += sum / rows.length;
  });
  const sums = new Float64Array(dim * dim);
  forEachCentred(matrix, rows, mean, (tile) => addGram(sums, tile, dim));
  const found = new EigenvalueDecomposition(symmetricMatrix(sums, dim), { assumeSymmetric: true });
  return {
    mean,
    directions: found.eigenvectorMatrix.transpose().to2DArray().reverse(),
    variances: found.realEigenvalues.toReversed(),
  };
}

const axesTask = defineTask(import.meta.url, axesOf);

/** Starts the work, so that it can go on while the corpus is opened. */
export function findAxes(matrix: DenseRows, ownRows: readonly number[], pool: Pool): Promise<Axes> {
  const frequent = ownRows.slice(0, FREQUENT_ROWS);
  const step = Math.ceil(frequent.length / SAMPLE_ROWS);
  const rows = frequent.filter((_, place) => place % step === 0);
  const axes = pool.for(1000 * rows.length * matrix.dim ** 2).run(axesTask, { sent: matrix, rows });
  // A failure is thrown when the axes are wanted.
  axes.catch(() => {});
  return axes;
}
