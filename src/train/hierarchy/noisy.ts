// Turns counted is-a pairs into evidence for scores, and into a forest without cycles for the points.
import type { EdgeList } from "../../graph/edge-list.js";
import type { Evidence } from "../../graph/evidence.js";
import type { NamedEdges } from "../../graph/graph.js";

/** "wild animal" speaks for "animal" with this share of its weight. */
const HEAD_SHARE = 0.5;
/** Of two hypernyms, the broader one needs this power of its breadth in further support to be the parent. */
const BREADTH_PENALTY = 0.3;
/** A hypernym with only a few hyponyms is often a misread phrase. At this breadth, its support is halved. */
const DOUBTFUL_BREADTH = 8;

/** Each pair once, with the sum of its values. */
function summed(nodeCount: number, add: (visit: (child: number, parent: number, value: number) => void) => void) {
  const sums = new Map<number, number>();
  add(
    (child, parent, value) =>
      child !== parent && sums.set(child * nodeCount + parent, (sums.get(child * nodeCount + parent) ?? 0) + value),
  );
  return [...sums].map(([key, sum]) => [Math.floor(key / nodeCount), key % nodeCount, sum]);
}

export function weighPairs(list: EdgeList): { evidence: Evidence; forest: NamedEdges } {
  const { names, pairs, counts, source } = list;
  const heads = names.map(
    (name, node) => list.find(name.slice(Math.max(name.lastIndexOf("_"), name.lastIndexOf(" ")) + 1)) ?? node,
  );
  const counted = summed(names.length, (visit) => {
    for (let at = 0; at < pairs.length; at += 2) visit(pairs[at], pairs[at + 1], counts[at / 2] ?? 1);
  }).filter(([, , count]) => count > 0);
  const weighed = summed(names.length, (visit) => {
    for (const [child, parent, count] of counted) {
      visit(child, parent, Math.log1p(count));
      if (heads[parent] !== parent) visit(child, heads[parent], HEAD_SHARE * Math.log1p(count));
    }
  });

  // A parent must be broader than its child, which leaves no cycle.
  const breadths = new Float64Array(names.length);
  for (const [, parent, weight] of weighed) breadths[parent] += weight;
  // A term with few hyponyms is still broader than those, unless one of them is far broader by itself.
  const own = breadths.slice();
  for (const [child, parent] of weighed)
    if (own[child] <= 3 * own[parent]) breadths[parent] = Math.max(breadths[parent], own[parent] + own[child]);
  const isBroader = (a: number, b: number) =>
    breadths[a] > breadths[b] || (breadths[a] === breadths[b] && names[a] < names[b]);
  const [parents, supports] = [
    heads.map((head, node) => (isBroader(head, node) ? head : node)),
    new Float64Array(names.length),
  ];
  for (const [child, parent, count] of counted) {
    const support = count / breadths[parent] ** BREADTH_PENALTY / (1 + DOUBTFUL_BREADTH / own[parent]);
    if (isBroader(parent, child) && support > supports[child]) [parents[child], supports[child]] = [parent, support];
  }
  return {
    evidence: {
      pairs: Uint32Array.from(weighed.flatMap((row) => row.slice(0, 2))),
      weights: Float32Array.from(weighed, ([, , weight]) => weight),
    },
    forest: { source, names, pairs: parents.flatMap((parent, node) => (parent === node ? [] : [node, parent])) },
  };
}
