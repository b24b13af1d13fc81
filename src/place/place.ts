import type { Embedding, Neighbor } from "../embedding/embedding.js";
import { Random } from "../math/random.js";
import { mean } from "../math/vector.js";
import { resolveOptions } from "../options.js";
import { pause } from "../runtime/pool.js";
import { type Candidates, findCandidates, PRIOR } from "./candidates.js";
import { type Name, NameSpace } from "./names.js";
import { type PlaceOptions, placeOptions } from "./options.js";
import { type Example, Ranker } from "./ranker.js";

const [MOST_LEAVES, MOST_TESTS] = [5000, 500];
/** In nodes compared, over all leaves that it learns from. */
const LEARNING_WORK = 2e8;
const BATCH_NAMES = 64;
const TEMPERATURES = [0.8, 0.9, 1, 1.1, 1.2, 1.4, 1.7, 2];

export interface Placements {
  /** For each name, its likeliest parents. A score is the probability that this is the parent. */
  placements: { word: string; neighbors: Neighbor[] }[];
  /** The name and its best parent, for each name that is new and reaches `minScore`. `hierarchy` takes them with `into`. */
  edges: [child: string, parent: string][];
  /** On leaves of the tree that were hidden, and not learnt from. Absent if it has too few. */
  test?: { leaves: number; first: number; amongFive: number; meanScore: number };
}

const ranked = (shares: Float64Array) => [...shares.keys()].slice(0, -1).sort((a, b) => shares[b] - shares[a]);

function measure(ranker: Ranker, tests: readonly Example[]): Placements["test"] {
  const outcomes = tests.map(({ features, right }) => {
    const shares = ranker.probabilities(features);
    const order = ranked(shares);
    return { place: order.findIndex((place) => right.includes(place)), score: shares[order[0]] ?? 0 };
  });
  const shareWithin = (top: number) => mean(outcomes.map(({ place }) => Number(place >= 0 && place < top)));
  return {
    leaves: tests.length,
    first: shareWithin(1),
    amongFive: shareWithin(5),
    meanScore: mean(outcomes.map(({ score }) => score)),
  };
}

/** The temperature at which the held-out parents are likeliest. */
function calibrate(ranker: Ranker, tests: readonly Example[]): void {
  const losses = TEMPERATURES.map((temperature) => {
    ranker.temperature = temperature;
    return mean(
      tests.map(({ features, right }) => {
        const shares = ranker.probabilities(features);
        return -Math.log(
          (right.length > 0 ? right : [shares.length - 1]).reduce((sum, place) => sum + shares[place], 1e-12),
        );
      }),
    );
  });
  ranker.temperature = TEMPERATURES[losses.indexOf(Math.min(...losses))];
}

/**
 * Finds the likeliest parents of new names in a hierarchy, from word vectors and spelling. It learns how from the
 * hierarchy's own leaves, and tests itself on others of them.
 * @example const { placements, test } = await place(categories, ["Cat Trees"], { vectors })
 */
export async function place(
  tree: Embedding,
  names: Iterable<string>,
  { vectors, ...options }: PlaceOptions & { vectors: Embedding },
): Promise<Placements> {
  const { top, minScore, seed } = resolveOptions(placeOptions, options);
  const taxonomy = tree.relations.requireEdges();
  const space = new NameSpace(tree.words, vectors);
  async function candidatesOf(described: readonly Name[], hidden: ArrayLike<number> = []): Promise<Candidates[]> {
    const found: Candidates[] = [];
    for (let first = 0; first < described.length; first += BATCH_NAMES) {
      await pause(options.signal);
      for (const likeness of space.compare(described.slice(first, first + BATCH_NAMES)))
        found.push(
          findCandidates(described[found.length], likeness, { taxonomy, names: space.names }, hidden[found.length]),
        );
    }
    return found;
  }

  const random = new Random(seed);
  const allLeaves = [...tree.words.keys()].filter(
    (node) => taxonomy.parents.count(node) > 0 && taxonomy.children.count(node) === 0,
  );
  const leaves = Array.from(
    random.sample(
      allLeaves.length,
      Math.max(2 * MOST_TESTS, Math.min(MOST_LEAVES, Math.floor(LEARNING_WORK / tree.size))),
    ),
    (index) => allLeaves[index],
  );
  const examples = (
    await candidatesOf(
      leaves.map((leaf) => space.names[leaf]),
      leaves,
    )
  ).map(({ nodes, features }, index) => ({
    features,
    right: [...taxonomy.parents.of(leaves[index])].map((parent) => nodes.indexOf(parent)).filter((found) => found >= 0),
  }));
  const tests = examples.length >= 50 ? examples.splice(0, Math.min(MOST_TESTS, Math.floor(examples.length / 5))) : [];
  const ranker = new Ranker(PRIOR, random);
  ranker.fit(examples, random);
  if (tests.length > 0) calibrate(ranker, tests);

  const given = [...names];
  const placements: Placements["placements"] = [];
  for (let first = 0; first < given.length; first += 16 * BATCH_NAMES) {
    const batch = given.slice(first, first + 16 * BATCH_NAMES);
    for (const [index, { nodes, features }] of (
      await candidatesOf(batch.map((name) => space.describe(name)))
    ).entries()) {
      const shares = ranker.probabilities(features);
      const others = ranked(shares)
        .map((each) => ({ word: tree.words[nodes[each]], score: shares[each] }))
        .filter(({ word }) => word !== batch[index]);
      placements.push({ word: batch[index], neighbors: others.slice(0, top) });
    }
  }
  const edges = placements.flatMap(({ word, neighbors: [best] }): Placements["edges"] =>
    best?.score >= minScore && tree.vocabulary.find(word) === undefined ? [[word, best.word]] : [],
  );
  return { placements, edges, test: tests.length > 0 ? measure(ranker, tests) : undefined };
}
