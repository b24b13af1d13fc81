import { fitLinearModel } from "../../math/linear-model.js";
import { dot, length } from "../../math/vector.js";
import { defineTask } from "../../runtime/pool.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { GramJob } from "./gram-task.js";

/** The affine map with the least sum of 1 - cos([x, 1]·W, y), found from `start`. */
export function fitCosine({ pairs, start, ...sent }: Omit<GramJob, "unit"> & { start: Float32Array }): Float32Array {
  const [source, target] = [DenseRows.received(sent.source), DenseRows.received(sent.target)];
  const width = source.dim + 1;
  const inputs = new Float32Array(pairs.source.length * width).fill(1);
  for (const [index, row] of pairs.source.entries()) inputs.set(source.row(row), index * width);
  const lengths = pairs.target.map((row) => length(target.row(row)));
  const loss = (index: number, outputs: Float32Array) => {
    const truth = target.row(pairs.target[index]);
    const size = length(outputs) || 1;
    const cosine = dot(outputs, truth) / size / lengths[index];
    const [own, other] = [cosine / size / size, 1 / size / lengths[index]];
    for (let i = 0; i < outputs.length; i++) outputs[i] = own * outputs[i] - other * truth[i];
    return 1 - cosine;
  };
  const curvature = lengths.length / dot(lengths, lengths);
  return new Float32Array(
    fitLinearModel({ inputs, width, start: new Float64Array(start), penalty: 0, curvature, tolerance: 1e-4, loss }),
  );
}

export const cosineTask = defineTask(import.meta.url, fitCosine);
