// Second parents are short cuts that no tree has. Shortening and stretching the edges above large subtrees makes up for most.
import { hopsFrom } from "../../../graph/hops.js";
import type { NodeLists } from "../../../graph/node-lists.js";
import type { Random } from "../../../math/random.js";
import type { SpanningTree } from "./spanning-tree.js";

/** Within these, a node's parent stays nearer than its grandchildren. */
const [SHORTEST, LONGEST] = [0.35, 1.5];
const SMALLEST_SUBTREE = 15;
const [SEARCH_WORK, MOST_SOURCES, PAIRS] = [2e7, 300, 250_000];
const EPOCHS = 2;

function samplePairs(links: NodeLists, random: Random): Uint32Array {
  const sources = Math.min(MOST_SOURCES, Math.max(40, Math.floor(SEARCH_WORK / links.nodeCount)));
  const perSource = Math.ceil(Math.min(PAIRS, 20 * links.nodeCount) / sources);
  const pairs = new Uint32Array(3 * sources * perSource);
  for (let index = 0; index < sources; index++) {
    const { reached, hops } = hopsFrom(links, random.below(links.nodeCount));
    for (let pair = 0; pair < perSource; pair++) {
      const other = reached[random.below(reached.length)];
      pairs.set([reached[0], other, hops[other]], 3 * (pair * sources + index));
    }
  }
  return pairs;
}

/** Least squares by stochastic descent: a + b · the length of the tree's path should be the graph's number of edges. */
export function fitEdgeLengths(
  { parents, order, sizes, lengths }: SpanningTree,
  links: NodeLists,
  random: Random,
): void {
  const origin = links.nodeCount;
  const depths = new Uint32Array(origin + 1);
  for (const node of order.subarray(1)) depths[node] = depths[parents[node]] + 1;
  const pairs = samplePairs(links, random);
  const rates = sizes.map((size, node) =>
    size >= SMALLEST_SUBTREE && parents[node] !== origin ? Math.min(0.01, 0.3 / size ** 0.7) : 0,
  );
  const path: number[] = [];
  let [offset, slope, meanLength] = [0, 1, 0];
  for (let step = 0; step < EPOCHS * pairs.length; step += 3) {
    const at = step % pairs.length;
    let [a, b, length] = [pairs[at], pairs[at + 1], 0];
    for (path.length = 0; a !== b; a = parents[a]) {
      if (depths[a] < depths[b]) [a, b] = [b, a];
      path.push(a);
      length += lengths[a];
    }
    meanLength += (length - meanLength) / (1 + step / 3);
    // Long paths would overshoot.
    const error = (offset + slope * length - pairs[at + 2]) / Math.max(1, path.length / 20);
    offset -= 1e-3 * error;
    slope -= (2e-3 * error * (length - meanLength)) / (1 + meanLength) ** 2;
    for (const node of path)
      if (rates[node] > 0) lengths[node] = Math.max(SHORTEST, Math.min(LONGEST, lengths[node] - rates[node] * error));
  }
}
