// The nodes that may be a name's parent, each with the evidence for it.
import type { Taxonomy } from "../graph/taxonomy.js";
import { TopK } from "../search/top-k.js";
import { CHANNELS, type Name } from "./names.js";

/** The nearest names by all channels together, and by each alone. They and their parents are the candidates. */
const [NEAREST, NEAREST_BY_CHANNEL] = [30, 6];
const MIX = [0.5, 0.1, 0.1, 0.2, 0.1];
const PER_CHANNEL = 6;
/** Of the families beside and below a candidate, only this many names are looked at. */
const MOST_RELATIVES = 200;
export const FEATURE_COUNT = PER_CHANNEL * CHANNELS + 16;

export interface Candidates {
  readonly nodes: number[];
  /** A row for each. */
  readonly features: Float32Array;
}

function nearest(scores: Float32Array, count: number, hidden: number): number[] {
  const best = new TopK(count, 0);
  for (let node = 0; node < scores.length; node++)
    if (scores[node] > best.threshold && node !== hidden) best.offer(node, scores[node]);
  return best.best().map(({ row }) => row);
}

/** The greatest score, the mean of the three greatest, and the mean of all. */
function summarize(scores: Float32Array, nodes: ArrayLike<number>): [number, number, number] {
  let [first, second, third, sum] = [0, 0, 0, 0];
  for (let at = 0; at < nodes.length; at++) {
    const score = scores[nodes[at]];
    sum += score;
    if (score > third)
      [first, second, third] =
        score > first ? [score, first, second] : score > second ? [first, score, second] : [first, second, score];
  }
  return [first, (first + second + third) / 3, sum / (nodes.length || 1)];
}

/** `hidden` is a leaf that counts as absent, so that its own name can be filed as a test. */
export function findCandidates(
  name: Name,
  likeness: readonly Float32Array[],
  tree: { taxonomy: Taxonomy; names: readonly Name[] },
  hidden = -1,
): Candidates {
  const {
    taxonomy: { parents, children },
    names,
  } = tree;
  const mixed = new Float32Array(names.length);
  for (const [channel, scores] of likeness.entries())
    for (let node = 0; node < mixed.length; node++) mixed[node] += MIX[channel] * scores[node];
  const closest = nearest(mixed, NEAREST, hidden);
  const near = [...closest, ...likeness.flatMap((scores) => nearest(scores, NEAREST_BY_CHANNEL, hidden))];
  const childrenOf = (node: number) => children.of(node).filter((child) => child !== hidden);
  const above = near.flatMap((node) => [...parents.of(node)]);
  const inner = near.filter((node, place) => place < 3 || childrenOf(node).length > 0);
  const nodes = [...new Set([...above, ...inner, ...above.slice(0, 10).flatMap((node) => [...parents.of(node)])])];

  // The nearest names vote for all their ancestors, which shows the branch that the name belongs in.
  const votes = new Map<number, number>();
  const shares = closest.map((node) => Math.exp(12 * (mixed[node] - mixed[closest[0]])));
  const total = shares.reduce((sum, share) => sum + share, 0);
  for (const [place, node] of closest.entries())
    for (let each = node; each !== undefined; each = parents.of(each)[0])
      votes.set(each, (votes.get(each) ?? 0) + shares[place] / total);

  const features = new Float32Array(nodes.length * FEATURE_COUNT);
  const shareOf = (some: readonly string[], among: readonly string[]) =>
    some.filter((word) => among.includes(word)).length / (some.length || 1);
  for (const [place, node] of nodes.entries()) {
    const [family, own] = [childrenOf(node), names[node]];
    const line: number[] = [];
    for (let each = parents.of(node)[0]; each !== undefined; each = parents.of(each)[0]) line.push(each);
    const below = Array.from(family.subarray(0, MOST_RELATIVES))
      .flatMap((child) => [...children.of(child).subarray(0, 20)])
      .filter((each) => each !== hidden);
    const beside =
      line.length > 0
        ? childrenOf(line[0])
            .subarray(0, MOST_RELATIVES)
            .filter((each) => each !== node)
        : [];
    const familyShare = (holds: (child: Name) => unknown) =>
      family.filter((child) => holds(names[child])).length / (family.length + 1);
    const words = [own, ...Array.from(family.subarray(0, MOST_RELATIVES), (child) => names[child])].flatMap(
      (each) => each.words,
    );
    features.set(
      [
        ...likeness.flatMap((scores) => [
          scores[node],
          ...summarize(scores, family),
          summarize(scores, line)[0],
          summarize(scores, below)[0],
        ]),
        summarize(mixed, beside)[1],
        summarize(mixed, family)[0] - (mixed[closest[0]] ?? 0),
        Math.sqrt(votes.get(node) ?? 0),
        Math.sqrt(votes.get(line[0]) ?? votes.get(node) ?? 0),
        Math.sqrt(votes.get(line.at(-1) ?? node) ?? 0),
        Math.log1p(family.length) / 3,
        Number(family.length === 0),
        family.filter((child) => childrenOf(child).length === 0).length / (family.length + 1),
        Number(own.head === name.head),
        familyShare((child) => child.head === name.head),
        familyShare((child) => child.head === own.head),
        familyShare((child) => child.words[0] === name.words[0]),
        shareOf(own.words, name.words),
        shareOf(name.words, words),
        Math.log(name.words.length || 1) / 2,
        name.known,
      ],
      place * FEATURE_COUNT,
    );
  }
  return { nodes, features };
}

/** Before any learning: the parent's own name counts, and so do its children's. */
export const PRIOR = new Float32Array(FEATURE_COUNT).map((_, at) =>
  at < PER_CHANNEL * CHANNELS ? MIX[Math.floor(at / PER_CHANNEL)] * [5, 5, 2, 4, 0, 0][at % PER_CHANNEL] : 0,
);
