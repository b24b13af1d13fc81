import type { Embedding } from "../embedding/embedding.js";
import { tangentRows } from "../embedding/geometry.js";
import { InputError } from "../errors.js";
import { readWordPairs } from "../io/tables/word-list.js";
import { resolveOptions } from "../options.js";
import { Pool } from "../runtime/pool.js";
import { counted, grouped } from "../wording.js";
import { CSLS_CANDIDATES, hubPenalties, mutualNeighbors, projectFrequent } from "./csls.js";
import { fitProjection, type MapChoice } from "./maps/fit.js";
import { precisionAt, scoreHeldOut } from "./maps/held-out.js";
import {
  chooseMap,
  learnMap,
  type PairSplit,
  requireBetterThanChance,
  splitForLearning,
  validationScore,
} from "./maps/learn.js";
import { PairedSpaces } from "./maps/moments.js";
import { FEWEST_PAIRS, finderOf, type Pairs, pairRows, pairsAt, sharedWords } from "./maps/pairs.js";
import type { Projection } from "./maps/projection.js";
import type { Quality } from "./maps/quality.js";
import { type AlignOptions, alignOptions, type Method } from "./options.js";
import { SpaceMap } from "./space-map.js";

export interface Alignment {
  /** All of the source's words, in the target's space. */
  embedding: Embedding;
  map: SpaceMap;
  report: {
    pairs: number;
    method: Method;
    heldOut: Quality;
    /** With a dictionary: the same held-out words, found by CSLS in place of cosine. */
    csls?: { precisionAt1: number; precisionAt10: number };
    /** With a dictionary: the rounds of refinement that helped, and the pairs that the last one added. */
    refinement?: { rounds: number; pairs: number };
  };
}

function dictionaryPairs(
  source: Embedding,
  target: Embedding,
  entries: (readonly [string, string])[],
  ignoreCase: boolean,
): Pairs {
  const [inSource, inTarget] = [finderOf(source, ignoreCase), finderOf(target, ignoreCase)];
  const match = (from: 0 | 1) =>
    pairRows(
      source,
      target,
      entries.map((entry) => [
        inSource(entry[from]) ?? inSource(source.respell(entry[from])),
        inTarget(entry[1 - from]) ?? inTarget(target.respell(entry[1 - from])),
      ]),
    );
  const [pairs, swapped] = [match(0), match(1).source.length];
  const known = new Set(pairs.source).size;
  if (known >= FEWEST_PAIRS && swapped < 3 * pairs.source.length) return pairs;
  const advice =
    swapped > pairs.source.length
      ? `${grouped(swapped)} match the other way round: put the source word first.`
      : "Check the columns, or give `ignoreCase`.";
  throw new InputError(
    `The embeddings know ${grouped(pairs.source.length)} of the dictionary's ${counted(entries.length, "pair")}. ${advice}`,
    { code: "TOO_FEW_WORDS", found: pairs.source.length },
  );
}

/** Adds mutual nearest neighbours to the training pairs, round by round, while the validation words gain. */
async function refine(spaces: PairedSpaces, split: PairSplit, choice: MapChoice, mostRounds: number) {
  const heldOut = new Set([...split.test.source, ...split.validation.source]);
  const attempt = async (training: readonly Pairs[]) => {
    const projection = await fitProjection(spaces, training, choice);
    return {
      training,
      projection,
      validationScore: validationScore((await scoreHeldOut(spaces, [projection], split.validation, {}))[0]),
    };
  };
  let best = await attempt(split.training);
  const refinement = { rounds: 0, pairs: 0 };
  while (refinement.rounds < mostRounds) {
    const found = await mutualNeighbors(spaces, best.projection);
    const induced = pairsAt(
      found,
      [...found.source.keys()].filter((place) => !heldOut.has(found.source[place])),
    );
    const next = await attempt([...split.training, induced]);
    if (next.validationScore <= best.validationScore) break;
    best = next;
    refinement.rounds++;
    refinement.pairs = induced.source.length;
  }
  return { split: { ...split, training: best.training }, refinement };
}

async function scoreByCsls(spaces: PairedSpaces, projection: Projection, test: Pairs) {
  const candidates = new PairedSpaces(
    spaces.source,
    spaces.target.slice(0, Math.max(CSLS_CANDIDATES, ...test.target.map((row) => row + 1))),
    spaces.pool,
  );
  const penalties = await hubPenalties(candidates.target, await projectFrequent(spaces, projection), spaces.pool);
  const [outcomes] = await scoreHeldOut(candidates, [projection], test, { penalties });
  return { precisionAt1: precisionAt(1, outcomes), precisionAt10: precisionAt(10, outcomes) };
}

/**
 * Moves a whole embedding into the space of another, by the words that they share or by a dictionary.
 * @example const { embedding, map } = await align(english, japanese, { dictionary: "en-ja.tsv" })
 */
export async function align(source: Embedding, target: Embedding, options: AlignOptions = {}): Promise<Alignment> {
  const { dictionary, ...given } = options;
  const settings = { ...given, ...resolveOptions(alignOptions, given) };
  const entries =
    typeof dictionary === "string" ? await readWordPairs(dictionary, settings) : dictionary && [...dictionary];
  const pairs = entries
    ? dictionaryPairs(source, target, entries, settings.ignoreCase)
    : sharedWords(source, target, "The source and the target", settings);
  const { map, report } = await Pool.use(settings.threads, settings.signal, async (pool) => {
    const spaces = new PairedSpaces(tangentRows(source), tangentRows(target), pool);
    const plain = splitForLearning(pairs, spaces, settings.seed);
    const choice = await chooseMap(spaces, plain, settings.method);
    const { split, refinement } = entries
      ? await refine(spaces, plain, choice, settings.refine)
      : { split: plain, refinement: undefined };
    const learnt = await learnMap(spaces, split, choice, settings);
    requireBetterThanChance(learnt, "The map");
    const csls = entries && (await scoreByCsls(spaces, learnt.fitted, split.test));
    return {
      map: new SpaceMap(learnt.projection, source.space, target.space),
      report: { pairs: pairs.source.length, method: learnt.method, heldOut: learnt.heldOut, csls, refinement },
    };
  });
  return {
    embedding: await map.apply(source, {
      threads: settings.threads,
      signal: settings.signal,
      onNotice: settings.onNotice,
    }),
    map,
    report,
  };
}
