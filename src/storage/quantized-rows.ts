// Vectors in fewer bits, for the native file.

import type { Contents } from "../embedding/metadata.js";
import { InputError } from "../errors.js";
import { chunkTiles } from "../io/capacity.js";
import type { Precision } from "../io/options.js";
import { fromHalves, LARGEST_HALF, toHalves } from "../io/reading/numbers.js";
import { arrayTensor, matrixTensor } from "../io/safetensors/tensor-file.js";
import type { Vector } from "../math/vector.js";
import { grouped, quoted } from "../wording.js";
import type { RowSource } from "./dense-rows.js";

/** The highest size in each row, times `factor`. */
function peaks(values: Vector, dim: number, factor: number): Float32Array {
  const found = new Float32Array(values.length / dim);
  for (let row = 0, at = 0; row < found.length; row++) {
    let peak = 0;
    for (const end = at + dim; at < end; at++) if (Math.abs(values[at]) > peak) peak = Math.abs(values[at]);
    found[row] = peak * factor;
  }
  return found;
}

function toSteps(values: Vector, dim: number): Int8Array {
  const steps = new Int8Array(values.length);
  for (const [row, scale] of peaks(values, dim, 1 / 127).entries()) {
    // Truncating a positive number rounds it down, several times as fast as Math.round.
    for (let at = row * dim; scale > 0 && at < (row + 1) * dim; at++)
      steps[at] = Math.max(1, Math.min(255, (values[at] / scale + 128.5) | 0)) - 128;
  }
  return steps;
}

/** Multiplies each row by its scale. */
export function applyScales(values: Vector, scales: Float32Array, dim: number): void {
  for (let row = 0, at = 0; at < values.length; row++)
    for (const end = at + dim; at < end; at++) values[at] *= scales[row];
}

/** The `vectors` tensor, and the `scales` that int8 needs. */
export function vectorTensors({ matrix, metadata, vocabulary }: Contents, precision: Precision) {
  const { dim } = matrix;
  if (precision === "float32") return { vectors: matrixTensor(metadata.space === "poincare" ? "F64" : "F32", matrix) };
  if (metadata.space === "poincare")
    throw new InputError(`${precision} is too coarse for hyperbolic points. Leave out \`precision\`.`, {
      code: "FORMAT_CANNOT_HOLD",
    });
  const scales = new Float32Array(matrix.rowCount);
  for (const { first, values } of chunkTiles(matrix))
    scales.set(peaks(values, dim, precision === "int8" ? 1 / 127 : 1), first);
  if (precision === "int8")
    return {
      scales: arrayTensor("F32", scales),
      vectors: matrixTensor("I8", matrix, (values) => toSteps(values, dim)),
    };
  const tooLarge = scales.findIndex((peak) => peak > LARGEST_HALF);
  if (tooLarge >= 0) {
    throw new InputError(
      `The vector of ${quoted(vocabulary.words[tooLarge])} has a number above float16's limit of ${grouped(LARGEST_HALF)}. Give \`precision: "int8"\`.`,
      { code: "FORMAT_CANNOT_HOLD" },
    );
  }
  return { vectors: matrixTensor("F16", matrix, (values) => toHalves(values as Float32Array)) };
}

/** The rows as they read back. */
export function roundedRows(matrix: RowSource, precision: "float16" | "int8"): RowSource {
  const { dim, rowCount } = matrix;
  function* tiles(rows: number) {
    for (const { first, values } of matrix.tiles(rows)) {
      const rounded = new Float32Array(precision === "int8" ? toSteps(values, dim) : values);
      if (precision === "int8") applyScales(rounded, peaks(values, dim, 1 / 127), dim);
      else fromHalves(toHalves(rounded), rounded);
      yield { first, values: rounded };
    }
  }
  return { dim, rowCount, tiles };
}
