// Every method behind one interface: a choice of map and some pairs give a projection.
import type { Matrix } from "ml-matrix";
import type { Random } from "../../math/random.js";
import { addScaled, length } from "../../math/vector.js";
import type { MapSettings, Method } from "../options.js";
import { cosineTask } from "./cosine-task.js";
import { leastSquares, procrustes, sharpened, whitened } from "./linear-maps.js";
import type { Moments, PairedSpaces } from "./moments.js";
import { joinPairs, type Pairs, pairsAt } from "./pairs.js";
import { type Projection, project } from "./projection.js";

/** The local correction compares each word with this many training words at most. */
const MOST_ANCHORS = 20_000;
/** The cosine map starts from least squares on all pairs, and is refined on at most these. */
const MOST_COSINE_PAIRS = 30_000;

export interface MapChoice {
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
export function keepsLength({ method }: MapChoice): boolean {
  return method === "mse" || method === "ridge";
}

function fitWeights(
  spaces: PairedSpaces,
  parts: readonly Pairs[],
  { method, ridge = 1e-7 }: MapChoice,
): Promise<Float32Array> {
  return spaces.remember(parts, `${method} ${ridge}`, () => solveWeights(spaces, parts, method, ridge));
}

async function solveWeights(
  spaces: PairedSpaces,
  parts: readonly Pairs[],
  method: Method,
  ridge: number,
): Promise<Float32Array> {
  const centredMap = CENTRED_MAPS[method];
  const moments = await spaces.moments(parts, centredMap ? "unit" : "raw");
  const linear = centredMap ? centredMap(moments) : leastSquares(moments, ridge);
  const constant = moments.meanX
    .mmul(linear)
    .neg()
    .add(centredMap ? 0 : moments.meanY);
  const start = new Float32Array(linear.addRow(constant).to1DArray());
  if (method !== "cosine") return start;
  const pairs = thinned(joinPairs(parts), MOST_COSINE_PAIRS);
  const { source, target, pool } = spaces;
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

async function baggedWeights(spaces: PairedSpaces, parts: readonly Pairs[], choice: MapChoice, bagging: Bagging) {
  const { bags, bagSize, bagReplacement, random } = bagging;
  const all = joinPairs(parts);
  const count = all.source.length;
  const size = Math.max(2, Math.round(bagSize * count));
  const mean = new Float32Array((spaces.source.dim + 1) * spaces.target.dim);
  for (let bag = 0; bag < bags; bag++) {
    const places = bagReplacement
      ? Array.from({ length: size }, () => random.below(count))
      : random.sample(count, size);
    addScaled(mean, await fitWeights(spaces.afresh(), [pairsAt(all, places)], choice), 1 / bags);
  }
  return mean;
}

async function anchorsFor(linear: Projection, { source, target, pool }: PairedSpaces, parts: readonly Pairs[]) {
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
  spaces: PairedSpaces,
  parts: readonly Pairs[],
  choice: MapChoice,
  bagging?: Bagging,
): Promise<Projection> {
  const weights = await (bagging && bagging.bags > 1
    ? baggedWeights(spaces, parts, choice, bagging)
    : fitWeights(spaces, parts, choice));
  const { meanY, yy } = await spaces.moments(parts, "unit");
  const centred = CENTRED_MAPS[choice.method] && { length: Math.sqrt(Math.max(0, yy.trace())), spread: 1 };
  const linear = { weights, mean: new Float32Array(meanY.to1DArray()), centred };
  const local = choice.method === "local" ? await anchorsFor(linear, spaces, parts) : undefined;
  return withSpread({ ...linear, local }, choice.spread);
}
