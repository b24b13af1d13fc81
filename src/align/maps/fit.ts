// Every method behind one interface: a recipe and some pairs give a projection.
import type { Matrix } from "ml-matrix";
import type { Random } from "../../math/random.js";
import { addScaled, length } from "../../math/vector.js";
import type { MapSettings, Method } from "../options.js";
import { cosineTask } from "./cosine-task.js";
import { leastSquares, procrustes, sharpened, whitened } from "./linear-maps.js";
import type { Moments, Sides } from "./moments.js";
import { joinPairs, type Pairs, pairsAt } from "./pairs.js";
import { type Projection, project } from "./projection.js";

/** The local correction compares each word with this many training words at most. */
const MOST_ANCHORS = 20_000;
/** The cosine map starts from least squares on all pairs, and is refined on at most these. */
const MOST_COSINE_PAIRS = 30_000;

export interface Recipe {
  readonly method: Method;
  /** For `ridge`, as a share of the mean variance. */
  readonly ridge?: number;
  /** How much farther from the mean than a typical word an output is put. */
  readonly spread?: number;
}

const CENTRED_MAPS: Partial<Record<Method, (moments: Moments) => Matrix>> = {
  procrustes,
  whitened,
  sharpened,
  local: sharpened,
};

/** `mse` and `ridge` predict the length too. The others need it restored. */
export function keepsLength({ method }: Recipe): boolean {
  return method === "mse" || method === "ridge";
}

function fitWeights(sides: Sides, parts: readonly Pairs[], { method, ridge = 1e-7 }: Recipe): Promise<Float32Array> {
  return sides.remember(parts, `${method} ${ridge}`, () => solveWeights(sides, parts, method, ridge));
}

async function solveWeights(
  sides: Sides,
  parts: readonly Pairs[],
  method: Method,
  ridge: number,
): Promise<Float32Array> {
  const centredMap = CENTRED_MAPS[method];
  const moments = await sides.moments(parts, centredMap ? "unit" : "raw");
  const linear = centredMap ? centredMap(moments) : leastSquares(moments, ridge);
  const constant = moments.meanX
    .mmul(linear)
    .neg()
    .add(centredMap ? 0 : moments.meanY);
  const start = new Float32Array(linear.addRow(constant).to1DArray());
  if (method !== "cosine") return start;
  const pairs = thinned(joinPairs(parts), MOST_COSINE_PAIRS);
  const { source, target, pool } = sides;
  return pool.for(40 * pairs.source.length * start.length).run(cosineTask, { source, target, pairs, start });
}

/** At most `most` pairs, at even steps. */
export function thinned(pairs: Pairs, most: number): Pairs {
  const { length: count } = pairs.source;
  return count <= most
    ? pairs
    : pairsAt(
        pairs,
        Array.from({ length: most }, (_, index) => Math.floor((index * count) / most)),
      );
}

export type Bagging = Pick<MapSettings, "bags" | "bagSize" | "bagReplacement"> & { readonly random: Random };

async function baggedWeights(sides: Sides, parts: readonly Pairs[], recipe: Recipe, bagging: Bagging) {
  const { bags, bagSize, bagReplacement, random } = bagging;
  const all = joinPairs(parts);
  const count = all.source.length;
  const size = Math.max(2, Math.round(bagSize * count));
  const mean = new Float32Array((sides.source.dim + 1) * sides.target.dim);
  for (let bag = 0; bag < bags; bag++) {
    const places = bagReplacement
      ? Array.from({ length: size }, () => Math.floor(random.uniform() * count))
      : random.sample(count, size);
    addScaled(mean, await fitWeights(sides.afresh(), [pairsAt(all, places)], recipe), 1 / bags);
  }
  return mean;
}

async function anchorsFor(linear: Projection, { source, target, pool }: Sides, parts: readonly Pairs[]) {
  const pairs = thinned(joinPairs(parts), MOST_ANCHORS);
  const { vectors: residuals } = await project(linear, source, pairs.source, pool);
  for (const [index, row] of pairs.target.entries()) {
    const [residual, truth] = [residuals.row(index), target.row(row)];
    const scale = 1 / length(truth);
    for (let i = 0; i < residual.length; i++) residual[i] = truth[i] * scale - residual[i];
  }
  return { anchors: source.gather(pairs.source), residuals };
}

export function withSpread(projection: Projection, spread = 1): Projection {
  return { ...projection, centred: projection.centred && { ...projection.centred, spread } };
}

export async function fitProjection(
  sides: Sides,
  parts: readonly Pairs[],
  recipe: Recipe,
  bagging?: Bagging,
): Promise<Projection> {
  const weights = await (bagging && bagging.bags > 1
    ? baggedWeights(sides, parts, recipe, bagging)
    : fitWeights(sides, parts, recipe));
  const { meanY, yy } = await sides.moments(parts, "unit");
  const centred = CENTRED_MAPS[recipe.method] && { length: Math.sqrt(Math.max(0, yy.trace())), spread: 1 };
  const linear = { weights, mean: new Float32Array(meanY.to1DArray()), centred };
  const local = recipe.method === "local" ? await anchorsFor(linear, sides, parts) : undefined;
  return withSpread({ ...linear, local }, recipe.spread);
}
