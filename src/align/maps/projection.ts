// A fitted map as plain data, which threads can apply and a file can hold.

import { blendRows, measureRows, multiply, tileRows } from "../../math/products.js";
import { estimate, type Regression } from "../../math/regression.js";
import { addScaled, dot, setLength } from "../../math/vector.js";
import { defineTask, forEachRange, type Pool } from "../../runtime/pool.js";
import { rankByCosine } from "../../search/nearest.js";
import { allocate } from "../../storage/blocks.js";
import { DenseRows, type SentMatrix } from "../../storage/dense-rows.js";

export const FEATURES = 5;
const LOCAL_NEIGHBORS = 20;
const LOCAL_SHARE = 0.5;
const JOB_WORK = 3e9;

export interface Projection {
  /** A row for each number of x, and one for the constant. */
  readonly weights: Float32Array;
  /** The mean of the target's unit rows. */
  readonly mean: Float32Array;
  /**
   * Given for a map from unit rows to centred unit rows. Its output gets the typical length of those, then
   * `spread` times that, and then the mean.
   */
  readonly centred?: { readonly length: number; readonly spread: number };
  /** Training words, and what the linear map got wrong for each. */
  readonly local?: { readonly anchors: SentMatrix; readonly residuals: SentMatrix };
  /** The logarithm of the length that an output gets. Without it, the output keeps its own. */
  readonly logLength?: Regression;
}

export interface Projected {
  readonly vectors: DenseRows;
  /** For each row, what its length and its confidence are estimated from. */
  readonly features: Float32Array;
}

interface ProjectionJob {
  readonly projection: Projection;
  readonly source: SentMatrix;
  readonly rows: Uint32Array;
  readonly vectors: SentMatrix;
  readonly features: Float32Array;
}

/** Scales each output to the typical length, and adds a share of the mean residual of its input's nearest anchors. */
function correctLocally({ local, centred, mean }: Projection, inputs: Float32Array, outputs: Float32Array): void {
  if (!local || !centred) return;
  const { rows: nearest, top } = rankByCosine(DenseRows.received(local.anchors), inputs, LOCAL_NEIGHBORS);
  const residuals = DenseRows.received(local.residuals);
  const [found, shares] = [new Float32Array(top * mean.length), new Float32Array(top).fill(LOCAL_SHARE / top)];
  for (let index = 0; index * mean.length < outputs.length; index++) {
    const vector = outputs.subarray(index * mean.length, (index + 1) * mean.length);
    residuals.copyRows(nearest, index * top, found);
    setLength(vector, centred.length);
    addScaled(vector, multiply(shares, found, top), 1);
  }
}

function projectTile(projection: Projection, inputs: Float32Array, rows: Uint32Array, features: Float32Array) {
  const { weights, mean, centred, local, logLength } = projection;
  const dim = inputs.length / rows.length;
  const given = measureRows(inputs, inputs.subarray(0, dim)).squares.map(Math.sqrt);
  const outputs = multiply(inputs, weights.subarray(0, -mean.length), dim).slice();
  const ones = new Float32Array(rows.length).fill(1);
  blendRows(outputs, centred ? given.map((size) => 1 / (size || 1)) : ones, weights.subarray(-mean.length), ones);
  const linear = measureRows(outputs, mean);
  correctLocally(projection, inputs, outputs);
  const { squares, dots } = local ? measureRows(outputs, mean) : linear;

  // The result is k·(s·output + m·mean), and all that k depends on follows from the two products.
  const [own, other] = [new Float32Array(rows.length), new Float32Array(rows.length)];
  const [m, meanSquare] = [centred ? 1 : 0, dot(mean, mean)];
  for (let index = 0; index < rows.length; index++) {
    // A zero vector says nothing about its word, and stays zero.
    if (!(given[index] > 0 && given[index] < Infinity)) continue;
    const s = centred ? (centred.length * centred.spread) / (Math.sqrt(squares[index]) || 1) : 1;
    const size = Math.sqrt(s * s * squares[index] + 2 * s * m * dots[index] + m * meanSquare) || 1;
    const found = features.subarray(index * FEATURES, (index + 1) * FEATURES);
    found[0] = Math.log(10 + rows[index]);
    found[1] = Math.log(given[index]);
    found[2] = Math.log(linear.squares[index] + 1e-30);
    found[3] = (s * dots[index] + m * meanSquare) / size / (Math.sqrt(meanSquare) || 1);
    found[4] = found[3] * found[3];
    const k = logLength ? Math.exp(estimate(logLength, found)) / size : 1;
    own[index] = k * s;
    other[index] = k * m;
  }
  blendRows(outputs, own, mean, other);
  return outputs;
}

export function projectRows({ projection, rows, features, ...sent }: ProjectionJob): void {
  const [source, vectors] = [DenseRows.received(sent.source), DenseRows.received(sent.vectors)];
  const size = projection.local ? 512 : tileRows(Math.max(source.dim, vectors.dim));
  const tile = new Float32Array(size * source.dim);
  for (let first = 0; first < rows.length; first += size) {
    const batch = rows.subarray(first, first + size);
    const inputs = tile.subarray(0, batch.length * source.dim);
    source.copyRows(rows, first, inputs);
    vectors.write(first, projectTile(projection, inputs, batch, features.subarray(first * FEATURES)));
  }
}

export const projectionTask = defineTask(import.meta.url, projectRows);

export async function project(
  projection: Projection,
  source: DenseRows,
  given: ArrayLike<number>,
  pool: Pool,
): Promise<Projected> {
  const rows = Uint32Array.from(given);
  const vectors = DenseRows.zeros(rows.length, projection.mean.length);
  const features = allocate(rows.length * FEATURES, Float32Array);
  const anchorValues = projection.local?.anchors.blocks.reduce((sum, block) => sum + block.length, 0) ?? 0;
  const rowWork = projection.weights.length + 100 * vectors.dim + anchorValues / 2;
  const runner = pool.for(rows.length * rowWork);
  await forEachRange(rows.length, Math.ceil(JOB_WORK / rowWork), runner.size, (start, end) =>
    runner.run(projectionTask, {
      projection,
      source,
      rows: rows.slice(start, end),
      vectors: vectors.slice(start, end),
      features: features.subarray(start * FEATURES, end * FEATURES),
    }),
  );
  return { vectors, features };
}

export function featuresOf({ features }: Projected, index: number): Float32Array {
  return features.subarray(index * FEATURES, (index + 1) * FEATURES);
}
