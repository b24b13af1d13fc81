import type { NodeLists } from "./node-lists.js";

export const UNREACHED = -1;

/** Breadth-first search: the nodes that `source` reaches, the nearest first, and how many edges away each node is. */
export function hopsFrom(lists: NodeLists, source: number): { reached: Uint32Array; hops: Int32Array } {
  const { table, nodeCount } = lists;
  const [hops, queue] = [new Int32Array(nodeCount).fill(UNREACHED), new Uint32Array(nodeCount)];
  queue[0] = source;
  hops[source] = 0;
  let length = 1;
  for (let next = 0; next < length; next++) {
    const node = queue[next];
    for (let at = table[2 * node], end = table[2 * node + 1]; at < end; at++) {
      if (hops[table[at]] !== UNREACHED) continue;
      hops[table[at]] = hops[node] + 1;
      queue[length++] = table[at];
    }
  }
  return { reached: queue.subarray(0, length), hops };
}
