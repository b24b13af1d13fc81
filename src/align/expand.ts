import { Pool } from "../compute/pool.js";
import { rankTask } from "../embedding/batch-search.js";
import type { Embedding } from "../embedding/embedding.js";
import { pointRows, tangentRows } from "../embedding/geometry.js";
import { type RowMatrix, RowMatrixBuilder } from "../embedding/matrix.js";
import { InputError, OptionError } from "../errors.js";
import { readWords } from "../formats/word-list.js";
import { resolveOptions } from "../options.js";
import { quoted } from "../wording.js";
import { Additions } from "./additions.js";
import { gramTask } from "./gram-task.js";
import {
  chooseRecipe,
  confidenceOf,
  type LearntMap,
  learnMap,
  requireBetterThanChance,
  splitForLearning,
} from "./learn.js";
import { Sides } from "./moments.js";
import { type ExpandOptions, expandOptions, type MapSettings, type Method } from "./options.js";
import { FEWEST_PAIRS, finderOf, pairsAt, sharedWords } from "./pairs.js";
import { featuresOf, project, projectionTask } from "./projection.js";
import type { Quality } from "./quality.js";

const FEWEST_FOR_LOCAL = 1000;

export interface DonorReport {
  name: string;
  /** Words that the base knows too, on which the map was fitted. */
  shared: number;
  added: number;
  /** Absent if too few words are shared, and none had to be mapped. */
  method?: Method;
  heldOut?: Quality;
}

/** The shares of a corpus's distinct words and of its tokens that an embedding knows. */
export interface Share {
  words: number;
  tokens: number;
}

export interface Expansion {
  /** The base's rows, and then the added ones. */
  embedding: Embedding;
  report: {
    added: number;
    refreshed: number;
    size: number;
    donors: DonorReport[];
    coverage?: { before: Share; after: Share };
  };
}

interface Job {
  readonly base: Embedding;
  readonly additions: Additions;
  readonly stale: ReadonlySet<string>;
  readonly settings: MapSettings & { minConfidence: number };
  readonly pool: Pool;
}

async function countsOf(
  embeddings: readonly Embedding[],
  options: ExpandOptions,
): Promise<Map<string, number> | undefined> {
  if (options.corpus === undefined) return undefined;
  const { corpusOptionsFor, countWords } = await import("../text/word-counts.js");
  const counts = new Map<string, number>();
  (await countWords(options.corpus, corpusOptionsFor(embeddings, options))).forEach(
    (_, count, spell) => void counts.set(spell(), count),
  );
  return counts;
}

function shareKnown(embedding: Embedding, counts: Map<string, number>, ignoreCase: boolean): Share {
  const find = finderOf(embedding, ignoreCase);
  const known = [...counts].filter(([word]) => find(word) !== undefined);
  const tokens = (entries: [string, number][]) => entries.reduce((sum, [, count]) => sum + count, 0);
  return { words: known.length / counts.size, tokens: tokens(known) / tokens([...counts]) };
}

function staleWords(base: Embedding, donors: readonly Embedding[], list: string[]): Set<string> {
  for (const word of list) {
    base.vocabulary.require(word);
    if (donors.every(({ vocabulary }) => vocabulary.find(word) === undefined))
      throw new InputError(`${quoted(word)} cannot be refreshed, because no donor knows it.`);
  }
  return new Set(list);
}

async function learnDonor({ base, stale, settings, pool }: Job, donor: Embedding, name: string, isNeeded: boolean) {
  const all = sharedWords(donor, base, `The base and ${name}`, { ...settings, mayBeFew: !isNeeded });
  // A stale word would teach the map its old meaning.
  const pairs =
    stale.size > 0
      ? pairsAt(
          all,
          [...all.source.keys()].filter((place) => !stale.has(donor.words[all.source[place]])),
        )
      : all;
  const sides = new Sides(tangentRows(donor), tangentRows(base), pool);
  if (pairs.source.length < FEWEST_PAIRS) {
    if (isNeeded) throw new InputError(`--refresh leaves fewer than ${FEWEST_PAIRS} shared words to fit a map on.`);
    return { shared: pairs.source.length, source: sides.source };
  }
  const split = splitForLearning(pairs, sides, settings.seed);
  // A taxonomy is far from a linear image of text: the local map put leaves in the right class most often.
  const method =
    settings.method === "auto" && base.traits.edges && pairs.source.length >= FEWEST_FOR_LOCAL
      ? "local"
      : settings.method;
  const map: LearntMap = await learnMap(sides, split, await chooseRecipe(sides, split, method), settings);
  if (isNeeded) requireBetterThanChance(map, `The map from ${name}`);
  return { shared: pairs.source.length, source: sides.source, map };
}

/** Maps some rows, and offers those with enough confidence. `wordOf` names a row. */
async function offer(
  job: Job,
  name: string,
  map: LearntMap,
  source: RowMatrix,
  rows: readonly number[],
  wordOf: (row: number) => string,
) {
  const projected = await project(map.projection, source, rows, job.pool);
  const confidences = rows.map((_, index) => confidenceOf(map.confidence, featuresOf(projected, index)));
  const accepted = (index: number) => confidences[index] >= job.settings.minConfidence;
  return job.additions.take(
    name,
    rows.map(wordOf),
    pointRows(projected.vectors, job.base.space),
    confidences,
    accepted,
  );
}

/**
 * Gives `base` a vector for each word that only a donor knows, and measures the map on held-out words. A word that
 * several donors know comes from the first.
 * @example const { embedding, report } = await expand(pretrained, [news], { corpus: "articles/" })
 */
export async function expand(
  base: Embedding,
  donors: Embedding | readonly Embedding[],
  options: ExpandOptions = {},
): Promise<Expansion> {
  const { corpus: _, names = [], ...given } = options;
  const settings = { ...given, ...resolveOptions(expandOptions, given) };
  const list = [donors].flat();
  if (list.length === 0) throw new OptionError("Give at least one donor.");
  const stale = staleWords(base, list, await readWords(settings.refresh ?? [], settings));
  const counts = await countsOf([...list, base], options);
  const additions = new Additions(base);
  const findInBase = finderOf(base, settings.ignoreCase);
  const isWanted = (word: string) =>
    !additions.has(word) && (stale.has(word) || (findInBase(word) === undefined && counts?.has(word) !== false));
  const reports: DonorReport[] = [];

  await Pool.use(settings.threads, settings.signal, async (pool) => {
    pool.warm(1000 * base.size * base.dim, gramTask, rankTask, projectionTask);
    const job = { base, additions, stale, settings, pool };
    const speller = counts && list.find(({ traits }) => traits.subwords);
    let spell: (() => Promise<void>) | undefined;
    for (const [index, donor] of list.entries()) {
      const name = names[index] ?? `donor ${index + 1}`;
      const rows = [...donor.words.keys()].filter((row) => isWanted(donor.words[row]));
      const { shared, source, map } = await learnDonor(job, donor, name, rows.length > 0 || donor === speller);
      const added = map ? await offer(job, name, map, source, rows, (row) => donor.words[row]) : 0;
      const report = { name, shared, added, method: map?.method, heldOut: map?.heldOut };
      reports.push(report);
      if (donor !== speller || !map) continue;
      spell = async () => {
        const words = [...(counts?.keys() ?? [])].filter(
          (word) => isWanted(word) && list.every(({ vocabulary }) => vocabulary.find(word) === undefined),
        );
        const spelt = spellWords(words, donor);
        // As rows after the donor's own, so that they count as its rarest words.
        const places = spelt.words.map((_, place) => donor.size + place);
        report.added += await offer(
          job,
          `${name} (subwords)`,
          map,
          source.concat(spelt.matrix),
          places,
          (row) => spelt.words[row - donor.size],
        );
      };
    }
    await spell?.();
  });

  for (const { name, added } of reports)
    if (added === 0 && stale.size === 0) settings.onNotice?.(`There is no new word in ${name}.`);
  const embedding = additions.finish();
  const coverage = counts && {
    before: shareKnown(base, counts, settings.ignoreCase),
    after: shareKnown(embedding, counts, settings.ignoreCase),
  };
  const { size } = embedding;
  return {
    embedding,
    report: { added: size - base.size, refreshed: additions.refreshed, size, donors: reports, coverage },
  };
}

/** The vectors that a donor's n-grams give to words outside its vocabulary. */
function spellWords(candidates: readonly string[], { dim, traits: { subwords } }: Embedding) {
  const builder = new RowMatrixBuilder(dim);
  const words = candidates.filter((word) => {
    const vector = subwords?.guess(word);
    if (vector) builder.append().set(vector);
    return vector;
  });
  return { words, matrix: builder.finish() };
}
