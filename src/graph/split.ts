import { InputError } from "../errors.js";
import { Random } from "../math/random.js";
import type { Graph } from "./graph.js";
import { NodeLists } from "./node-lists.js";

export interface EdgeSplit {
  /** All that training may see, as pairs. */
  readonly training: Uint32Array;
  readonly heldOut: NodeLists;
}

/**
 * Holds out a share of the closure's edges at random. As in Nickel and Kiela (2017), edges to a root and from a leaf
 * are never held out: the first are trivial to predict, and a leaf has no other trace of its parent. In an
 * undirected graph the edges of a spanning forest stay, so that no node is cut off.
 */
export function splitEdges(
  { positives, links, parents, pairs, source }: Graph,
  share: number,
  seed: number,
): EdgeSplit {
  const undirected = positives === links;
  const all = undirected ? pairs : positives.pairs();
  const mayBeHeldOut = (node: number, other: number) =>
    undirected ? parents[node] !== other : links.count(node) > 0 && positives.count(other) > 0;
  const random = new Random(seed);
  const training = new Uint32Array(all.length);
  const heldOut: number[] = [];
  let length = 0;
  for (let at = 0; at < all.length; at += 2) {
    const [node, other] = [all[at], all[at + 1]];
    if (mayBeHeldOut(node, other) && random.uniform() < share)
      heldOut.push(node, other, ...(undirected ? [other, node] : []));
    else {
      training[length++] = node;
      training[length++] = other;
    }
  }
  if (heldOut.length === 0)
    throw new InputError(
      `\`holdOut: ${share}\` leaves out no edge of ${source}, which has too few between inner nodes. Raise it.`,
      { code: "EMPTY_INPUT", path: source },
    );
  return { training: training.subarray(0, length), heldOut: NodeLists.fromPairs(parents.length, heldOut) };
}
