import type { Space } from "../../embedding/options.js";
import type { Sampling } from "../../graph/kernel.js";
import type { HierarchySettings } from "./options.js";
import { type StartingPoints, startAlongBranches, startAtRandom, startInNestedCaps } from "./starts.js";

/** All that differs between the ways of training. */
export interface Recipe {
  readonly start: (points: StartingPoints) => void;
  readonly sampling: Sampling;
  /** Whether points move once an epoch with their subtrees, and not alone after each node. */
  readonly movesSubtrees: boolean;
  readonly epochs: number;
  readonly lr: number;
  /** The share of `lr` for an epoch, counted from 0. */
  readonly pace: (epoch: number, epochs: number) => number;
}

const BURN_IN_EPOCHS = 20;
const WARM_UP_EPOCHS = 10;

const riseAndFall = (epoch: number, epochs: number) => Math.min((epoch + 1) / WARM_UP_EPOCHS, 1 - epoch / epochs);

/** Small graphs get more epochs, since they cost little. `pairs` counts a node's hard negatives too, which cost a shallow node the most. */
function affordableEpochs(pairs: number): number {
  return Math.round(Math.max(40, Math.min(500, 2e8 / pairs)));
}

export function chooseRecipe(
  { recipe, undirected }: HierarchySettings,
  space: Space,
  dim: number,
  nodes: number,
  edges: number,
): Recipe {
  if (recipe === "published") {
    const sampling = {
      hardNegativeCount: 0,
      candidateCount: 0,
      uniformCount: 50,
      sharpness: 1,
      urgent: false,
      anchored: false,
    };
    const pace = (epoch: number) => (epoch < BURN_IN_EPOCHS ? 0.01 : 1);
    return { start: startAtRandom, sampling, movesSubtrees: false, epochs: BURN_IN_EPOCHS + 1500, lr: 0.03, pace };
  }
  const common = { epochs: affordableEpochs(Math.max(edges, 9 * nodes) + 16 * nodes), pace: riseAndFall };
  const hardNegatives = { hardNegativeCount: 10, candidateCount: 6 };
  if (space === "poincare" && !undirected) {
    // On a circle the start is nearly right, and a node that passes its neighbours does more harm than good.
    const onCircle = dim === 2;
    const sampling = {
      ...hardNegatives,
      uniformCount: 0,
      sharpness: onCircle ? 16 : 4,
      urgent: !onCircle,
      anchored: true,
    };
    return { ...common, start: startInNestedCaps, sampling, movesSubtrees: true, lr: onCircle ? 0.02 : 0.5 };
  }
  const start = (points: StartingPoints) => startAlongBranches(points, space === "poincare");
  const stepwise = { ...common, start, movesSubtrees: false };
  const plain = { sharpness: 2, urgent: false, anchored: false };
  if (undirected)
    return {
      ...stepwise,
      sampling: { ...plain, ...hardNegatives, uniformCount: 5 },
      lr: space === "poincare" ? 1 : 0.2,
    };
  // A Euclidean space of few dimensions cannot get rid of near negatives, and does better not to try.
  const negatives =
    dim < 15
      ? { hardNegativeCount: 0, candidateCount: 0, uniformCount: 30 }
      : { ...hardNegatives, uniformCount: 15, sharpness: 4 };
  return { ...stepwise, sampling: { ...plain, ...negatives }, lr: 0.2 };
}
