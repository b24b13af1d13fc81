// Exact answers from the edges of a hierarchy.
import { hopsFrom, UNREACHED } from "./hops.js";
import { NodeLists } from "./node-lists.js";

/** The nodes that `start` reaches, each with its fewest edges from it, the nearest first. It visits no others. */
function reach(lists: NodeLists, start: number): Map<number, number> {
  const steps = new Map([[start, 0]]);
  for (const [node, count] of steps)
    for (const next of lists.of(node)) if (!steps.has(next)) steps.set(next, count + 1);
  return steps;
}

export class Taxonomy {
  readonly parents: NodeLists;
  readonly #edges: Uint32Array;
  #children?: NodeLists;
  #links?: NodeLists;

  /** `edges` are a child and its parent, two by two. */
  constructor(nodeCount: number, edges: Uint32Array) {
    this.parents = NodeLists.fromPairs(nodeCount, edges);
    this.#edges = edges;
  }

  get children(): NodeLists {
    this.#children ??= this.parents.inverted();
    return this.#children;
  }

  /** How many edges up `ancestor` is, if it is one. A node is 0 from itself. */
  stepsUp(node: number, ancestor: number): number | undefined {
    return reach(this.parents, node).get(ancestor);
  }

  /** From the parents up, so that each comes before all its own ancestors. */
  ancestors(node: number): [ancestor: number, steps: number][] {
    const steps = reach(this.parents, node);
    const waiting = new Map<number, number>();
    for (const each of steps.keys())
      for (const parent of this.parents.of(each)) waiting.set(parent, (waiting.get(parent) ?? 0) + 1);
    const order = [node];
    for (const each of order) {
      for (const parent of this.parents.of(each)) {
        waiting.set(parent, (waiting.get(parent) as number) - 1);
        if (waiting.get(parent) === 0 && parent !== node) order.push(parent);
      }
    }
    return order.slice(1).map((each) => [each, steps.get(each) as number]);
  }

  /** Level by level, from the children down. */
  descendants(node: number): [descendant: number, steps: number][] {
    return [...reach(this.children, node)].slice(1);
  }

  /** One that has no other common ancestor below it, and among those the fewest edges from both. It may be `a` or `b`. */
  commonAncestor(a: number, b: number): number | undefined {
    const [fromA, fromB] = [reach(this.parents, a), reach(this.parents, b)];
    const common = [...fromA.keys()].filter((node) => fromB.has(node));
    const higher = new Set(common.flatMap((node) => [...this.parents.of(node)]));
    const length = (node: number) => (fromA.get(node) as number) + (fromB.get(node) as number);
    return common.filter((node) => !higher.has(node)).sort((x, y) => length(x) - length(y))[0];
  }

  /** A shortest path from `a` to `b`, with both. Its edges may go up and down. */
  path(a: number, b: number): number[] | undefined {
    this.#links ??= NodeLists.bothWays(this.parents.nodeCount, this.#edges);
    const { hops } = hopsFrom(this.#links, b);
    if (hops[a] === UNREACHED) return undefined;
    const path = [a];
    for (let node = a; node !== b; path.push(node)) {
      const nearer = hops[node] - 1;
      const isNearer = (next: number) => hops[next] === nearer;
      node = (this.parents.of(node).find(isNearer) ?? this.#links.of(node).find(isNearer)) as number;
    }
    return path;
  }
}
