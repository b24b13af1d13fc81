import { directLinks, type Graph } from "../../../graph/graph.js";
import { NO_NODE } from "../../../graph/kernel.js";
import { hyperbolicDistance } from "../../../math/poincare.js";
import { Random } from "../../../math/random.js";
import type { Fitting, OldNodes } from "../fitting.js";
import { Construction, stepFor } from "./construct.js";
import { fitEdgeLengths } from "./edge-lengths.js";
import { spanningTree, treeAround } from "./spanning-tree.js";

const REPORTS = 20;

/** The usual ln cosh of the edges between old points. The longer ones are those of crowded families and second parents. */
function stepOf({ parents }: Graph, { frozen }: OldNodes, pointOf: (node: number) => Float64Array): number | undefined {
  const nodes = [...parents.keys()].filter(
    (node) => frozen[node] && parents[node] !== NO_NODE && frozen[parents[node]],
  );
  const steps = Float64Array.from(nodes, (node) =>
    Math.log(Math.cosh(hyperbolicDistance(pointOf(node), pointOf(parents[node])))),
  ).sort();
  return steps[steps.length >> 2] || undefined;
}

/** Points whose distances follow the lengths of the graph's paths. Returns each node's. */
export async function placePoints(graph: Graph, old: OldNodes, { settings, dim, fixed, onProgress }: Fitting) {
  const nodeCount = graph.names.length;
  const random = new Random(settings.seed);
  const linked = directLinks(graph);
  const tree = fixed ? treeAround(linked, old.frozen) : spanningTree(graph);
  const isForest = graph.pairs.length / 2 + tree.children.count(nodeCount) === nodeCount;
  if (!fixed && !isForest) fitEdgeLengths(tree, linked.links, random);

  const [points, isPlaced] = [new Float64Array((nodeCount + 1) * dim), new Uint8Array(nodeCount + 1).fill(1)];
  const pointOf = (node: number) => points.subarray(node * dim, (node + 1) * dim);
  isPlaced.set(old.frozen);
  old.copyTo(pointOf);
  const construction = new Construction(
    tree,
    points,
    isPlaced,
    stepOf(graph, old, pointOf) ?? stepFor(tree, dim),
    random,
  );
  const share = Math.max(1000, Math.ceil(tree.order.length / REPORTS));
  for (let first = 0; first < tree.order.length; first += share) {
    for (const node of tree.order.subarray(first, first + share)) construction.placeChildren(node);
    await onProgress({ done: first / share + 1, total: Math.ceil(tree.order.length / share) });
  }
  return pointOf;
}
