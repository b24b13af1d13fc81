// Guesses the pairs that a closure with gaps has lost.
import { buildGraph, type Graph, type NamedEdges } from "./graph.js";
import { NodeLists } from "./node-lists.js";

/** Most of the pairs that others imply are listed, but not all. Direct edges and whole closures show no gaps. */
function hasGaps({ pairs, positives }: Graph, given: NamedEdges): boolean {
  const listed = NodeLists.fromPairs(given.names.length, given.pairs).pairCount;
  return listed < positives.pairCount && 2 * listed > positives.pairCount + pairs.length / 2;
}

/** Where `given` has gaps, a node also goes under each broader node that all of its leaves are under. */
export function withMissingEdges(graph: Graph, given: NamedEdges): Graph {
  if (!hasGaps(graph, given)) return graph;
  const { names, positives, links } = graph;
  const [leaves, sizes] = [new Uint32Array(names.length), new Uint32Array(names.length)];
  for (const node of names.keys())
    for (const ancestor of positives.of(node)) {
      sizes[ancestor]++;
      if (links.count(node) === 0) leaves[ancestor]++;
    }
  // Every edge leads up in this order, and so no guess closes a cycle.
  const byBreadth = (a: number, b: number) => leaves[a] - leaves[b] || sizes[a] - sizes[b] || a - b;
  const common = new Map<number, Uint32Array>();
  const aboveLeaves = (node: number) => common.get(node) ?? positives.of(node);
  const pairs = [...graph.pairs];
  for (const node of [...names.keys()].filter((each) => links.count(each) > 0).sort(byBreadth)) {
    const shared = Array.from(links.of(node), aboveLeaves).reduce((kept, other) =>
      kept.filter((each) => other.includes(each)),
    );
    common.set(node, shared);
    for (const other of shared) if (byBreadth(other, node) > 0) pairs.push(node, other);
  }
  return buildGraph({ ...graph, pairs }, false);
}
