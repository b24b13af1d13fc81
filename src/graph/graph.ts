import { InputError } from "../errors.js";
import { counted, grouped, quoted } from "../wording.js";
import { NO_NODE } from "./kernel.js";
import { NodeLists } from "./node-lists.js";

/** Pairs of a node and an ancestor. They take 4 bytes each, in the graph and again in the kernels' memory. */
const MAX_CLOSURE = 100_000_000;
const LISTED_CYCLE_NODES = 20;

export interface NamedEdges {
  readonly source: string;
  readonly names: readonly string[];
  readonly pairs: ArrayLike<number>;
}

/** A graph whose numbering depends only on its names and its shape, not on how its edges were written. */
export interface Graph extends NamedEdges {
  /** Without those that others imply. */
  readonly pairs: Uint32Array;
  /** All ancestors, or the neighbours in an undirected graph. */
  readonly positives: NodeLists;
  /** Children, or neighbours. */
  readonly links: NodeLists;
  /** A spanning forest, in depth-first order: each node's parent in it, or `NO_NODE`. */
  readonly parents: Uint32Array;
}

function inverse(order: ArrayLike<number>): Uint32Array {
  const positions = new Uint32Array(order.length);
  for (let position = 0; position < order.length; position++) positions[order[position]] = position;
  return positions;
}

function renumbered({ source, names, pairs }: NamedEdges, order: ArrayLike<number>) {
  const positions = inverse(order);
  return {
    source,
    names: Array.from(order, (node) => names[node]),
    pairs: new Uint32Array(pairs).map((node) => positions[node]),
  };
}

function refuseCycle({ source, names }: NamedEdges, above: NodeLists, waiting: Uint32Array): never {
  // Every node that still waits has a parent that waits, so the walk must come back to a node.
  const steps = new Map<number, number>();
  let node = waiting.findIndex(Boolean);
  for (; !steps.has(node); node = above.of(node).find((parent) => waiting[parent] > 0) as number)
    steps.set(node, steps.size);
  const cycle = [...steps.keys()].slice(steps.get(node));
  const listed = cycle.slice(0, LISTED_CYCLE_NODES).map((member) => quoted(names[member]));
  if (cycle.length > LISTED_CYCLE_NODES) listed.push(`${grouped(cycle.length - LISTED_CYCLE_NODES)} more`);
  throw new InputError(
    `There is a cycle in ${source}: ${[...listed, listed[0]].join(" → ")}. Remove one of its edges, or give \`noisy\` if they have errors, or \`undirected\` if this is no hierarchy.`,
    { code: "CYCLE", path: source, word: names[cycle[0]] },
  );
}

/** Each node's longest way up to a root. */
function measureDepths(edges: NamedEdges, above: NodeLists): Uint32Array {
  const below = above.inverted();
  const waiting = Uint32Array.from(edges.names.keys(), (node) => above.count(node));
  const depths = new Uint32Array(waiting.length);
  const ready = [...waiting.keys()].filter((node) => waiting[node] === 0);
  for (const node of ready) {
    for (const child of below.of(node)) {
      depths[child] = Math.max(depths[child], depths[node] + 1);
      if (--waiting[child] === 0) ready.push(child);
    }
  }
  if (ready.length < waiting.length) refuseCycle(edges, above, waiting);
  return depths;
}

function checkClosureSize(pairs: number, { source }: NamedEdges, depths: Uint32Array): void {
  if (pairs <= MAX_CLOSURE) return;
  const levels = counted(depths.reduce((a, b) => Math.max(a, b)) + 1, "level");
  throw new InputError(
    `With its ${levels}, ${source} has over ${grouped(MAX_CLOSURE)} pairs of a node and an ancestor, which is the limit. ` +
      "Embed a part of it, or give `undirected`.",
    { code: "OVER_LIMIT", path: source, limit: MAX_CLOSURE },
  );
}

/** All ancestors of each node, and the edges that no others imply. */
function closeOver(edges: NamedEdges, depths: Uint32Array) {
  const above = NodeLists.fromPairs(depths.length, edges.pairs);
  const leastSize = depths.reduce((sum, depth) => sum + depth, 0);
  checkClosureSize(leastSize, edges, depths);
  const ancestors = new NodeLists(depths.length, leastSize);
  const direct: number[] = [];
  const listedFor = new Uint32Array(depths.length).fill(NO_NODE);
  const list = new Uint32Array(depths.length);
  for (const node of [...depths.keys()].sort((a, b) => depths[a] - depths[b])) {
    let count = 0;
    // Deep parents first: they bring in the shallower ones that they imply.
    for (const parent of above.of(node).sort((a, b) => depths[b] - depths[a] || a - b)) {
      if (listedFor[parent] === node) continue;
      direct.push(node, parent);
      list[count++] = parent;
      for (const ancestor of ancestors.of(parent)) {
        if (listedFor[ancestor] !== node) list[count++] = ancestor;
        listedFor[ancestor] = node;
      }
    }
    checkClosureSize(ancestors.pairCount + count, edges, depths);
    ancestors.set(node, list, count);
  }
  return { ancestors, direct: Uint32Array.from(direct) };
}

/** Grows a tree breadth first from the best-linked node of each component. */
function breadthFirstForest(neighbors: NodeLists): Uint32Array {
  const parents = new Uint32Array(neighbors.nodeCount).fill(NO_NODE);
  const reached = new Uint8Array(neighbors.nodeCount);
  for (const root of [...parents.keys()].sort((a, b) => neighbors.count(b) - neighbors.count(a))) {
    const queue = reached[root] ? [] : [root];
    reached[root] = 1;
    for (const node of queue) {
      for (const next of neighbors.of(node)) {
        if (reached[next]) continue;
        reached[next] = 1;
        parents[next] = node;
        queue.push(next);
      }
    }
  }
  return parents;
}

/** The children of each node of a forest. One more node, the last, has the roots for children. */
export function childrenOf(parents: Uint32Array): NodeLists {
  const pairs = new Uint32Array(2 * parents.length);
  for (let node = 0; node < parents.length; node++) {
    pairs[2 * node] = Math.min(parents[node], parents.length);
    pairs[2 * node + 1] = node;
  }
  return NodeLists.fromPairs(parents.length + 1, pairs);
}

/** Renumbers the edges so that each subtree of the forest is one run of nodes, which keeps relatives in the cache. */
function inDepthFirstOrder(edges: NamedEdges, forest: Uint32Array) {
  const children = childrenOf(forest);
  const order: number[] = [];
  for (const stack = [...children.of(forest.length)].reverse(); stack.length > 0; ) {
    const node = stack.pop() as number;
    order.push(node);
    for (const child of children.of(node).reverse()) stack.push(child);
  }
  const positions = inverse(order);
  const parents = Uint32Array.from(order, (node) => (forest[node] === NO_NODE ? NO_NODE : positions[forest[node]]));
  return { ...renumbered(edges, order), order, parents };
}

/** The same nodes, each with its parents and its children as its positives. */
export function directLinks(graph: Graph): Graph {
  const links = graph.positives === graph.links ? graph.links : NodeLists.bothWays(graph.names.length, graph.pairs);
  return { ...graph, positives: links, links };
}

export function buildGraph(given: NamedEdges, undirected: boolean): Graph {
  const { names } = given;
  const byName = renumbered(
    given,
    [...names.keys()].sort((a, b) => (names[a] < names[b] ? -1 : 1)),
  );
  if (undirected) {
    const edges = inDepthFirstOrder(byName, breadthFirstForest(NodeLists.bothWays(names.length, byName.pairs)));
    const neighbors = NodeLists.bothWays(names.length, edges.pairs);
    const once = neighbors.pairs().filter((_, at, pairs) => pairs[at & ~1] > pairs[at | 1]);
    return { ...edges, pairs: once, positives: neighbors, links: neighbors };
  }
  const above = NodeLists.fromPairs(names.length, byName.pairs);
  const depths = measureDepths(byName, above);
  const deepestParents = depths.map(
    (depth, node) => above.of(node).find((parent) => depths[parent] === depth - 1) ?? NO_NODE,
  );
  const edges = inDepthFirstOrder(byName, deepestParents);
  const { ancestors, direct } = closeOver(
    edges,
    Uint32Array.from(edges.order, (node) => depths[node]),
  );
  return {
    ...edges,
    pairs: direct,
    positives: ancestors,
    links: NodeLists.fromPairs(names.length, direct.toReversed()),
  };
}
