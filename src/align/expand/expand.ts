import type { Embedding } from "../../embedding/embedding.js";
import { pointRows, tangentRows } from "../../embedding/geometry.js";
import { InputError, OptionError } from "../../errors.js";
import { outlineOf } from "../../io/capacity.js";
import { resolveOptions } from "../../options.js";
import { Pool } from "../../runtime/pool.js";
import { rankTask } from "../../search/batch.js";
import { DenseRows, DenseRowsBuilder } from "../../storage/dense-rows.js";
import { combineTokenizers } from "../../text/tokenizer/combine.js";
import { gramTask } from "../maps/gram-task.js";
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
import { featuresOf, project, projectionTask } from "../maps/projection.js";
import type { Quality } from "../maps/quality.js";
import { type ExpandOptions, expandOptions, type MapSettings, type Method } from "../options.js";
import { Additions } from "./additions.js";
import { isKnownToAny, type Share, shareKnown, wantedWords } from "./wanted-words.js";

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
  const spaces = new PairedSpaces(tangentRows(donor), tangentRows(base), pool);
  if (pairs.source.length < FEWEST_PAIRS) {
    if (isNeeded)
      throw new InputError(`\`refresh\` leaves fewer than ${FEWEST_PAIRS} shared words to fit a map on.`, {
        code: "TOO_FEW_WORDS",
        found: pairs.source.length,
      });
    return { shared: pairs.source.length, source: spaces.source };
  }
  const split = splitForLearning(pairs, spaces, settings.seed);
  // A taxonomy is far from a linear image of text: the local map put leaves in the right class most often.
  const method =
    settings.method === "auto" && base.metadata.edges && pairs.source.length >= FEWEST_FOR_LOCAL
      ? "local"
      : settings.method;
  const map: LearntMap = await learnMap(spaces, split, await chooseMap(spaces, split, method), settings);
  if (isNeeded) requireBetterThanChance(map, `The map from ${name}`);
  return { shared: pairs.source.length, source: spaces.source, map };
}

/** Maps some rows, and offers those with enough confidence. `wordOf` names a row. */
async function offer(
  job: Job,
  name: string,
  map: LearntMap,
  source: DenseRows,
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

/** Offers the vectors that a donor's n-grams give to words outside its vocabulary. */
function offerSpellings(job: Job, name: string, map: LearntMap, donor: Embedding, candidates: readonly string[]) {
  const builder = new DenseRowsBuilder(donor.dim);
  const words = candidates.filter((word) => {
    const vector = donor.metadata.subwords?.guess(word);
    if (vector) builder.append().set(vector);
    return vector;
  });
  // As rows after the donor's own, so that they count as its rarest words.
  const rows = words.map((_, place) => donor.size + place);
  return offer(
    job,
    `${name} (subwords)`,
    map,
    DenseRows.from(donor.matrix).concat(builder.finish()),
    rows,
    (row) => words[row - donor.size],
  );
}

/**
 * Gives `base` a vector for each word that only a donor knows, and measures the map on held-out words. A word that
 * several donors know comes from the first.
 * @example const { embedding, report } = await expand(pretrained, [news], { corpus: "articles/" })
 */
export async function expand(
  base: Embedding,
  given: Embedding | readonly Embedding[],
  options: ExpandOptions = {},
): Promise<Expansion> {
  const { corpus: _, names = [], ...flags } = options;
  const settings = { ...flags, ...resolveOptions(expandOptions, flags) };
  const donors = [given].flat();
  if (donors.length === 0) throw new OptionError("Give at least one donor.", { code: "MISSING_OPTION" });
  const { stale, counts, tokenizer, has: isWanted } = await wantedWords(base, donors, options, settings);
  const unknown = [...(counts?.keys() ?? [])].filter((word) => isWanted(word) && !isKnownToAny(donors, word));
  const speller = unknown.length > 0 && donors.find(({ metadata }) => metadata.subwords);
  options.onOutline?.(outlineOf(base));
  options.onOutline?.({
    words: [...donors.flatMap(({ words }) => words.filter(isWanted)), ...(speller ? unknown : [])],
  });
  const additions = new Additions(base);
  const reports: DonorReport[] = [];

  await Pool.use(settings.threads, settings.signal, async (pool) => {
    pool.warm(1000 * base.size * base.dim, gramTask, rankTask, projectionTask);
    const job = { base, additions, stale, settings, pool };
    for (const [index, donor] of donors.entries()) {
      const name = names[index] ?? `donor ${index + 1}`;
      const rows = [...donor.words.keys()].filter(
        (row) => isWanted(donor.words[row]) && !additions.has(donor.words[row]),
      );
      const isNeeded = rows.length > 0 || donor === speller;
      if (!isNeeded) settings.onNotice?.(`There is no new word in ${name}.`);
      const { shared, source, map } = await learnDonor(job, donor, name, isNeeded);
      let added = map ? await offer(job, name, map, source, rows, (row) => donor.words[row]) : 0;
      if (map && donor === speller) added += await offerSpellings(job, name, map, donor, unknown);
      reports.push({ name, shared, added, method: map?.method, heldOut: map?.heldOut });
    }
  });

  const embedding = additions.finish(
    combineTokenizers([base.metadata.tokenizer, tokenizer, ...donors.map(({ metadata }) => metadata.tokenizer)]),
  );
  const share = (each: Embedding) => shareKnown(each, counts ?? new Map(), settings.ignoreCase);
  const coverage = counts && { before: share(base), after: share(embedding) };
  const { size } = embedding;
  return {
    embedding,
    report: { added: size - base.size, refreshed: additions.refreshed, size, donors: reports, coverage },
  };
}
