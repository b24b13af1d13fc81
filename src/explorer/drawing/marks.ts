import type { Tone } from "./painter.js";

/** A node's direct parents and children, from edges that hold a child and its parent in turn. */
export function relativesOf(row: number, edges: ArrayLike<number>): { parents: number[]; children: number[] } {
  const found = { parents: [] as number[], children: [] as number[] };
  for (let at = 0; at < edges.length; at += 2) {
    if (edges[at] === row) found.parents.push(edges[at + 1]);
    if (edges[at + 1] === row) found.children.push(edges[at]);
  }
  return found;
}

const MOST_MARKS = 80;

/** A word, and then its relatives if it has any, or else its neighbours. */
export function marksOf(
  row: number | undefined,
  neighbors: readonly number[],
  edges: ArrayLike<number>,
): Map<number, Tone> {
  const relatives = row === undefined ? [] : Object.values(relativesOf(row, edges)).flat();
  const near = (relatives.length > 0 ? relatives : neighbors)
    .slice(0, MOST_MARKS)
    .map((other): [number, Tone] => [other, "near"]);
  return new Map(row === undefined ? near : [[row, "focus"], ...near]);
}
