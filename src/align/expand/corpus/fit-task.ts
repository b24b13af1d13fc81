// Fits the linear map from a word's description to the base's space.
import { EigenvalueDecomposition } from "ml-matrix";
import { multiply } from "../../../math/products.js";
import { invertSymmetric, symmetricMatrix } from "../../../math/symmetric.js";
import { addScaled, dot } from "../../../math/vector.js";
import { defineTask } from "../../../runtime/pool.js";
import { GramSums } from "../../maps/gram-sums.js";
import type { Projection } from "../../maps/projection.js";
import type { Axes } from "./axes.js";
import { type rowLayout, SPELLING_SCALE } from "./describe.js";

/** In words: the weight of the belief that a word lies where its window and its spelling point. */
const RIDGE = 1;
const [WINDOW_PRIOR, SPELLING_PRIOR] = [0.4, 1.1];
/** The share of the base's directions that carry topics. */
const TOPIC_SHARE = 0.08;
/** Beside the rest of a vector, if those directions had the base's mean variance in 300 dimensions. */
const TOPIC_LENGTH = 0.31;

interface FitJob {
  readonly sums: readonly Float64Array[];
  readonly layout: ReturnType<typeof rowLayout>;
  readonly axes: Axes;
}

export interface LinearMaps {
  readonly plain: Projection;
  readonly sharpened: Projection;
  /** For comparing a word with the base's words by meaning alone. */
  readonly withoutTopics: Projection;
}

function withDiagonal(matrix: Float32Array, added: number): Float32Array {
  const [size, sum] = [Math.sqrt(matrix.length), matrix.slice()];
  for (let at = 0; at < sum.length; at += size + 1) sum[at] += added;
  return sum;
}

/**
 * The base has no direction for what sets this corpus's documents apart, and a classifier needs just that. So the
 * documents' whitened principal components go to the base's weakest directions, where they least disturb a word's
 * cosines with the base's words. The weaker the direction, the more it takes.
 */
function topicWeights(gram: GramSums, { layout, axes: { directions, variances } }: FitJob): Float32Array {
  const [dim, documentDim] = [variances.length, layout.form - layout.document];
  const part = [layout.document, layout.form] as const;
  const found = new EigenvalueDecomposition(symmetricMatrix(gram.covariances(part, part, Float64Array), documentDim), {
    assumeSymmetric: true,
  });
  const topicVariances = found.realEigenvalues.toReversed();
  const total = variances.reduce((sum, variance) => sum + variance);
  const count = Math.min(documentDim, Math.floor(TOPIC_SHARE * dim));
  const weights = new Float32Array(documentDim * dim);
  // With few documents, the later components are only rounding.
  for (let topic = 0; topic < count && topicVariances[topic] > 1e-3 * topicVariances[0] + 1e-9; topic++) {
    const share = Math.max((300 * variances[dim - 1 - topic]) / total || 0, 0.03);
    const scale = TOPIC_LENGTH / Math.sqrt(count * share * topicVariances[topic]);
    for (const [i, weight] of found.eigenvectorMatrix.getColumn(documentDim - 1 - topic).entries())
      addScaled(weights.subarray(i * dim, (i + 1) * dim), directions[dim - 1 - topic], scale * weight);
  }
  return weights;
}

/** Ridge regression toward a prior, so that a small corpus still gets the plain mean of contexts and spelling. */
export function fitLinearMaps(job: FitJob): LinearMaps {
  const { layout, axes } = job;
  const [{ width }, dim] = [layout, axes.mean.length];
  const gram = new GramSums(job.sums);
  const [x, y] = [[0, width] as const, [width, width + dim] as const];
  const [xx, xy, yy] = [
    [x, x],
    [x, y],
    [y, y],
  ].map(([rows, columns]) => gram.covariances(rows, columns, Float32Array));
  const ridge = RIDGE / gram.count;
  addScaled(xy.subarray(0, dim * dim), axes.directions.flat(), ridge * WINDOW_PRIOR);
  for (let i = 0; i < dim; i++) xy[(layout.spelling + i) * dim + i] += (ridge * SPELLING_PRIOR) / SPELLING_SCALE;
  const plain = multiply(invertSymmetric(withDiagonal(xx, ridge)), xy, width).slice();

  let variance = 0;
  for (let at = 0; at < yy.length; at += dim + 1) variance += yy[at];
  // As in the `sharpened` map, this brings out the directions that tell a word from its neighbours.
  const sharpened = multiply(plain, invertSymmetric(withDiagonal(yy, variance / dim + 1e-6)), dim).slice();

  const topics = topicWeights(gram, job);
  const means = new Float32Array(gram.means);
  const finish = (linear: Float32Array, topicFactor = 1): Projection => {
    const weights = new Float32Array(linear.length + dim);
    weights.set(linear);
    const typicalLength = Math.sqrt(Math.max(0, dot(multiply(xx, linear, width), linear)));
    addScaled(weights.subarray(layout.document * dim, layout.form * dim), topics, topicFactor * typicalLength);
    addScaled(weights.subarray(-dim), multiply(means.subarray(...x), weights.subarray(0, -dim), width), -1);
    return { weights, mean: means.slice(...y), centred: { length: Math.sqrt(Math.max(0, variance)), spread: 1 } };
  };
  return { plain: finish(plain), sharpened: finish(sharpened), withoutTopics: finish(sharpened, 0) };
}

export const fitTask = defineTask(import.meta.url, fitLinearMaps);
