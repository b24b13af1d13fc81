// The tree along which points are placed. Its last node is the origin, from which the roots hang.
import { childrenOf, type Graph } from "../../../graph/graph.js";
import { NO_NODE } from "../../../graph/kernel.js";
import { NodeLists } from "../../../graph/node-lists.js";

/** In edges. It keeps a small tree's own nodes nearer to each other than to the next tree. */
const ROOT_DISTANCE = 2.5;

export interface SpanningTree {
  readonly parents: Uint32Array;
  readonly children: NodeLists;
  /** Each node after its parent, from the origin on. */
  readonly order: Uint32Array;
  /** Of each subtree. */
  readonly sizes: Float64Array;
  /** Of the edge to the parent, as a multiple of the usual. */
  readonly lengths: Float64Array;
}

function treeOf(given: Uint32Array): SpanningTree {
  const origin = given.length;
  const parents = Uint32Array.from({ length: origin + 1 }, (_, node) =>
    node === origin ? NO_NODE : Math.min(given[node], origin),
  );
  const children = childrenOf(given);
  const order = new Uint32Array(origin + 1).fill(origin, 0, 1);
  for (let next = 0, length = 1; next < length; next++) {
    order.set(children.of(order[next]), length);
    length += children.count(order[next]);
  }
  const sizes = new Float64Array(origin + 1).fill(1);
  for (let place = origin; place > 0; place--) sizes[parents[order[place]]] += sizes[order[place]];
  const rootLength = children.count(origin) > 1 ? ROOT_DISTANCE : 0;
  return {
    parents,
    children,
    order,
    sizes,
    lengths: Float64Array.from(parents, (parent) => (parent === origin ? rootLength : 1)),
  };
}

/** A node with several parents hangs from the shallowest, through which most of its shortest paths go. */
export function spanningTree({ parents, pairs, positives, links }: Graph): SpanningTree {
  const deepest = treeOf(parents);
  if (positives === links) return deepest;
  const above = NodeLists.fromPairs(parents.length, pairs);
  const [chosen, depths] = [parents.slice(), new Uint32Array(parents.length)];
  // By the longest way up, all of a node's parents come before it.
  for (const node of deepest.order.subarray(1)) {
    if (above.count(node) > 1)
      chosen[node] = above.of(node).reduce((best, parent) => (depths[parent] < depths[best] ? parent : best));
    depths[node] = chosen[node] === NO_NODE ? 0 : depths[chosen[node]] + 1;
  }
  return chosen.every((parent, node) => parent === parents[node]) ? deepest : treeOf(chosen);
}

/** New nodes hang from the `frozen` ones, also where they stand above them. */
export function treeAround({ parents, links }: Graph, frozen: Uint8Array): SpanningTree {
  const [chosen, isReached] = [parents.slice(), frozen.slice()];
  for (const node of parents.keys()) if (frozen[node] && !frozen[parents[node]]) chosen[node] = NO_NODE;
  // Nodes are numbered parents first, so one pass reaches all that lie below.
  for (const [node, parent] of parents.entries()) isReached[node] ||= isReached[parent];
  const queue = [...parents.keys()].filter((node) => isReached[node]);
  for (const node of queue) {
    for (const next of links.of(node).filter((other) => !isReached[other])) {
      isReached[next] = 1;
      chosen[next] = node;
      queue.push(next);
    }
  }
  const tree = treeOf(chosen);
  for (const root of tree.children.of(parents.length)) if (!frozen[root]) tree.lengths[root] = 2 * ROOT_DISTANCE;
  return tree;
}
