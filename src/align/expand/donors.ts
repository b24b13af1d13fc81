// Carries the words of other embeddings into the base's space, by maps that are learnt on the words that both know.
import type { Embedding } from "../../embedding/embedding.js";
import { pointRows, tangentRows } from "../../embedding/geometry.js";
import type { Provenance } from "../../embedding/metadata.js";
import { InputError } from "../../errors.js";
import { fitRegression } from "../../math/regression.js";
import type { Pool } from "../../runtime/pool.js";
import { DenseRows, DenseRowsBuilder } from "../../storage/dense-rows.js";
import { scoreHeldOut } from "../maps/held-out.js";
import {
  chooseMap,
  confidenceOf,
  type LearntMap,
  learnMap,
  requireBetterThanChance,
  splitForLearning,
} from "../maps/learn.js";
import { PairedSpaces } from "../maps/moments.js";
import { FEWEST_PAIRS, pairsAt, sharedWords } from "../maps/pairs.js";
import { featuresOf, project } from "../maps/projection.js";
import { type Quality, type Scores, scoresOf } from "../maps/quality.js";
import type { MapSettings, Method } from "../options.js";
import type { Additions } from "./additions.js";

const FEWEST_FOR_LOCAL = 1000;
const MOST_SUBWORD_TESTS = 1000;

export interface DonorReport {
  name: string;
  /** Words that the base knows too, on which the map was fitted. */
  shared: number;
  added: number;
  /** Absent if too few words are shared, and none had to be mapped. */
  method?: Method;
  heldOut?: Quality;
  /** The part of `added` that came from n-grams, measured on the base's words that the donor lacks. */
  subwords?: { added: number; heldOut?: Scores };
}

export interface DonorJob {
  readonly base: Embedding;
  readonly additions: Additions;
  /** The base's words that are to be replaced. */
  readonly stale: ReadonlySet<string>;
  readonly settings: MapSettings & { minConfidence: number };
  readonly pool: Pool;
}

async function learnDonor(
  { base, stale, settings, pool }: DonorJob,
  donor: Embedding,
  name: string,
  isNeeded: boolean,
) {
  const all = sharedWords(donor, base, `The base and ${name}`, { ...settings, mayBeFew: !isNeeded });
  // A stale word would teach the map its old meaning. One that was added before is itself the output of a map.
  const pairs = pairsAt(
    all,
    [...all.source.keys()].filter(
      (place) => !stale.has(donor.words[all.source[place]]) && !base.isAdded(all.target[place]),
    ),
  );
  const spaces = new PairedSpaces(tangentRows(donor), tangentRows(base), pool);
  if (pairs.source.length < FEWEST_PAIRS) {
    if (isNeeded)
      throw new InputError(
        `Without the words that \`refresh\` names or that were added before, fewer than ${FEWEST_PAIRS} shared words are left to fit a map on.`,
        { code: "TOO_FEW_WORDS", found: pairs.source.length },
      );
    return { shared: pairs.source.length, spaces };
  }
  const split = splitForLearning(pairs, spaces, settings.seed);
  // A taxonomy is far from a linear image of text: the local map put leaves in the right class most often.
  const method =
    settings.method === "auto" && base.metadata.edges && pairs.source.length >= FEWEST_FOR_LOCAL
      ? "local"
      : settings.method;
  const map: LearntMap = await learnMap(
    spaces,
    split,
    await chooseMap(spaces, split, method),
    settings,
    base.ownRows(),
  );
  if (isNeeded) requireBetterThanChance(map, `The map from ${name}`);
  return { shared: pairs.source.length, spaces, map };
}

/** Maps some rows, and offers those with enough confidence. A word that was added to the donor brings its doubt along. */
async function offer(
  job: DonorJob,
  name: string,
  map: LearntMap,
  source: DenseRows,
  rows: readonly number[],
  words: readonly string[],
  doubts?: Provenance,
) {
  const projected = await project(map.projection, source, rows, job.pool);
  const confidences = rows.map(
    (row, index) =>
      confidenceOf(map.confidence, featuresOf(projected, index)) * (doubts?.donors[row] ? doubts.confidences[row] : 1),
  );
  const points = pointRows(projected.vectors, job.base.space);
  return job.additions.take(
    name,
    { words, points, confidences },
    (index) => confidences[index] >= job.settings.minConfidence,
  );
}

/** The vectors that a donor's n-grams give, as rows after its own, so that they count as its rarest words. */
function spell(donor: Embedding, candidates: readonly string[]) {
  const builder = new DenseRowsBuilder(donor.dim);
  const words = candidates.filter((word) => {
    const vector = donor.metadata.subwords?.guess(word);
    if (vector) builder.append().set(vector);
    return vector;
  });
  return {
    words,
    rows: words.map((_, place) => donor.size + place),
    source: DenseRows.from(donor.matrix).concat(builder.finish()),
  };
}

/** The n-grams never saw these words, as they never saw the new ones. Half calibrate the confidence, and half test it. */
async function testSubwords({ base, pool }: DonorJob, map: LearntMap, donor: Embedding, target: DenseRows) {
  const unseen = base.words.filter((word, row) => !base.isAdded(row) && donor.vocabulary.find(word) === undefined);
  const step = Math.ceil(unseen.length / MOST_SUBWORD_TESTS);
  const { words, rows, source } = spell(
    donor,
    unseen.filter((_, place) => place % step === 0),
  );
  if (words.length < 2 * FEWEST_PAIRS) return { map };
  const pairs = { source: rows, target: words.map((word) => base.vocabulary.require(word)) };
  const [outcomes] = await scoreHeldOut(new PairedSpaces(source, target, pool), [map.projection], pairs, {
    rows: base.ownRows(),
  });
  const [examples, tests] = [0, 1].map((half) => outcomes.filter((_, place) => place % 2 === half));
  const confidence = fitRegression(
    examples.map(({ features }) => features),
    examples.map(({ centredCosine }) => centredCosine),
  );
  const heldOut = scoresOf(
    tests.map((outcome) => ({ ...outcome, confidence: confidenceOf(confidence, outcome.features) })),
  );
  return { map: { ...map, confidence }, heldOut };
}

/** Offers the donor's words that are wanted, and with its n-grams the `unknown` ones. */
export async function offerDonor(
  job: DonorJob,
  donor: Embedding,
  name: string,
  { isWanted, unknown }: { isWanted: (word: string) => boolean; unknown: readonly string[] },
): Promise<DonorReport> {
  const rows = [...donor.words.keys()].filter(
    (row) => isWanted(donor.words[row]) && !job.additions.has(donor.words[row]),
  );
  const isNeeded = rows.length > 0 || unknown.length > 0;
  if (!isNeeded) job.settings.onNotice?.(`There is no new word in ${name}.`);
  const { shared, spaces, map } = await learnDonor(job, donor, name, isNeeded);
  if (!map) return { name, shared, added: 0 };
  const added = await offer(
    job,
    name,
    map,
    spaces.source,
    rows,
    rows.map((row) => donor.words[row]),
    donor.metadata.provenance,
  );
  const report = { name, shared, added, method: map.method, heldOut: map.heldOut };
  if (unknown.length === 0) return report;
  const tested = await testSubwords(job, map, donor, spaces.target);
  const spelt = spell(donor, unknown);
  const guessed = await offer(job, `${name} (subwords)`, tested.map, spelt.source, spelt.rows, spelt.words);
  return { ...report, added: added + guessed, subwords: { added: guessed, heldOut: tested.heldOut } };
}
