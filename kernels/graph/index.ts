// Embeds the nodes of a graph so that each lies nearer to its positives than to any other node.
import { accumulateGradient } from "./loss";
import { pairAt } from "./negatives";
import { pointOf, settle } from "./points";
import { coordinateBytes, hyperbolic, nodeCount, queries } from "./settings";
import { descend } from "./sgd";

export { seedRandom } from "../random";
export { buildBalls, pointsVisited, precisionSum, rankQueries, rankSum } from "./ranking";
export * from "./settings";
export { moveSubtrees } from "./subtrees";

/** The training loop. At a rate of 0 the gradients are left to add up for `moveSubtrees`. */
export function trainQueries(first: u32, end: u32, rate: f64): void {
  for (let index = first; index < end; index++) {
    const node = load<u32>(queries + (index << 2));
    const count = accumulateGradient(node);
    if (rate === 0) continue;
    descend(node, rate);
    for (let pair: u32 = 0; pair < count; pair++) descend(pairAt(pair).node, rate);
  }
}

/** Sets every weight from its coordinates. Threads that wrote one point at once may have left the two at odds. */
export function settlePoints(): void {
  for (let node: u32 = 0; node <= nodeCount; node++) {
    if (hyperbolic) settle(pointOf(node));
    else store<f64>(pointOf(node) + coordinateBytes, 1);
  }
}
