// Where the words of an embedding lie in two dimensions.

import type { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { radius } from "../math/poincare.js";
import { measureRows, multiply, tileRows } from "../math/products.js";
import { addScaled, dot, setLength, unit } from "../math/vector.js";
import type { Pool } from "../runtime/pool.js";
import { rankAll } from "../search/batch.js";
import { DenseRows } from "../storage/dense-rows.js";
import type { Rows } from "../storage/rows.js";
import { fitLayout } from "./drawing/map.js";
import type { NeighborGraph } from "./drawing/umap.js";

/** The axes are found on a sample of about this many numbers. */
const SAMPLE_VALUES = 2 ** 20;
const POWER_STEPS = 40;
const UMAP_NEIGHBORS = 15;
const UMAP_CORE = 10_000;
const UMAP_WORDS = 50_000;

/** The two main axes of the rows' directions, by power iteration. */
function mainAxes(matrix: Rows): Float64Array[] {
  const { dim, rowCount } = matrix;
  const count = Math.min(rowCount, Math.ceil(SAMPLE_VALUES / dim));
  const rows = Array.from({ length: count }, (_, index) => unit(matrix.row(Math.floor((index * rowCount) / count))));
  const mean = new Float64Array(dim);
  for (const row of rows) addScaled(mean, row, 1 / count);
  const sample = new Float32Array(count * dim);
  for (const [index, row] of rows.entries()) {
    addScaled(row, mean, -1);
    sample.set(row, index * dim);
  }
  const axes: Float64Array[] = [];
  for (const phase of [1, 2]) {
    let axis = Float64Array.from(mean, (_, i) => Math.sin(phase * (i + 1) ** 2));
    for (let step = 0; step <= POWER_STEPS; step++) {
      const next = new Float64Array(multiply(measureRows(sample, new Float32Array(axis)).dots, sample, count));
      // With no variance left, any direction serves.
      if (step < POWER_STEPS && dot(next, next) > 1e-12) axis = next;
      for (const earlier of axes) addScaled(axis, earlier, -dot(axis, earlier));
      setLength(axis, 1);
    }
    axes.push(axis);
  }
  return axes;
}

/** The principal components of the unit vectors, x and y in turn. */
export function principalLayout(matrix: Rows): Float32Array {
  const layout = new Float32Array(2 * matrix.rowCount);
  const axes = mainAxes(matrix).map((axis) => new Float32Array(axis));
  for (const { first, values } of matrix.tiles(tileRows(matrix.dim))) {
    for (const [index, axis] of axes.entries()) {
      const { squares, dots } = measureRows(values as Float32Array, axis);
      for (let row = 0; row < dots.length; row++)
        layout[2 * (first + row) + index] = dots[row] / Math.sqrt(squares[row]) || 0;
    }
  }
  return fitLayout(layout);
}

/** Each point's radius and angle in turn. Above two dimensions the radius is kept, and the direction is projected. */
export function diskLayout({ matrix, dim }: Embedding): Float64Array {
  const [across, down] =
    dim <= 2
      ? [
          [1, 0],
          [0, 1],
        ]
      : mainAxes(matrix);
  const polar = new Float64Array(2 * matrix.rowCount);
  for (const { first, values } of matrix.tiles(1))
    polar.set([radius(values), Math.atan2(dot(values, down), dot(values, across))], 2 * first);
  return polar;
}

export async function neighborGraph(
  matrix: Rows,
  pool: Pool,
): Promise<NeighborGraph & { rows: Uint32Array; cosines: Float32Array }> {
  if (matrix.rowCount < 5)
    throw new InputError("UMAP needs five words or more.", {
      code: "TOO_FEW_WORDS",
      found: matrix.rowCount,
      expected: 5,
    });
  const core = matrix.slice(0, UMAP_CORE);
  const { rows, scores, top } = await rankAll(
    core,
    DenseRows.from(matrix.slice(0, UMAP_WORDS)),
    Math.min(UMAP_NEIGHBORS, core.rowCount - 1),
    pool,
  );
  return { core: core.rowCount, top, rows, cosines: scores };
}
