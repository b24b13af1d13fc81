import { basename } from "node:path";
import type { Embedding } from "../../embedding/embedding.js";
import { hasCode, InputError, OptionError } from "../../errors.js";
import { outlineOf } from "../../io/capacity.js";
import { readWords } from "../../io/tables/word-list.js";
import { resolveOptions, type Settings } from "../../options.js";
import { Pool } from "../../runtime/pool.js";
import { rankTask } from "../../search/batch.js";
import type { Corpus } from "../../text/corpus/sources.js";
import { Spool } from "../../text/corpus/spool.js";
import { combineTokenizers } from "../../text/tokenizer/combine.js";
import { quoted } from "../../wording.js";
import { gramTask } from "../maps/gram-task.js";
import { finderOf } from "../maps/pairs.js";
import { projectionTask } from "../maps/projection.js";
import { type ExpandOptions, expandOptions } from "../options.js";
import { Additions } from "./additions.js";
import { sortWords } from "./corpus/entries.js";
import { learnText, prepareBase } from "./corpus/learn.js";
import { offerText, type TextReport } from "./corpus/offer.js";
import { type ReadCorpus, readCorpus } from "./corpus/read.js";
import { type DonorJob, type DonorReport, offerDonor } from "./donors.js";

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
    /** What was learnt from the corpus. Absent if it was too short for that, and only chose among the donors' words. */
    text?: TextReport;
    corpus?: {
      /** New ways to a row, for other spellings of its word. */
      aliases: number;
      /** Names that the tokenizer used to split. */
      terms: number;
      /** What is no word: addresses, long numbers and debris. */
      leftOut: { words: number; tokens: number };
    };
    coverage?: { before: Share; after: Share };
  };
}

type Job = DonorJob & {
  readonly settings: Settings<typeof expandOptions>;
  readonly donors: readonly Embedding[];
  readonly options: ExpandOptions;
};

function isKnownToAny(embeddings: readonly Embedding[], word: string): boolean {
  return embeddings.some(({ vocabulary }) => vocabulary.find(word) !== undefined);
}

async function staleWords(base: Embedding, donors: readonly Embedding[], settings: Settings<typeof expandOptions>) {
  const stale = new Set(await readWords(settings.refresh ?? [], settings, (word) => isKnownToAny([base], word)));
  for (const word of stale) {
    base.vocabulary.require(word);
    if (!isKnownToAny(donors, word))
      throw new InputError(`${quoted(word)} cannot be refreshed, because no donor knows it.`, {
        code: "UNKNOWN_WORD",
        word,
      });
  }
  return stale;
}

function shareKnown(embedding: Embedding, { words, counts, terms }: ReadCorpus): Share {
  const known = { words: 0, tokens: 0 };
  let tokens = 0;
  const end = words.length - terms.length;
  for (let id = 1; id < end; id++) {
    tokens += counts[id];
    if (embedding.rowInText(words[id]) === undefined) continue;
    known.words++;
    known.tokens += counts[id];
  }
  return { words: known.words / (end - 1), tokens: known.tokens / tokens };
}

/** `unknown` words come from the first donor with subwords. */
async function offerDonors(job: Job, isNew: (word: string) => boolean, unknown: readonly string[] = []) {
  const { donors, stale, options } = job;
  const isWanted = (word: string) => stale.has(word) || isNew(word);
  const speller = donors.find(({ metadata }) => metadata.subwords);
  options.onOutline?.({ words: donors.flatMap(({ words }) => words.filter(isWanted)) });
  const reports: DonorReport[] = [];
  for (const [index, donor] of donors.entries()) {
    const name = options.names?.[index] ?? `donor ${index + 1}`;
    reports.push(await offerDonor(job, donor, name, { isWanted, unknown: donor === speller ? unknown : [] }));
  }
  return reports;
}

async function fromDonors(job: Job) {
  const { base, donors, additions, settings, pool } = job;
  pool.warm(1000 * base.size * base.dim, gramTask, rankTask, projectionTask);
  const findInBase = finderOf(base, settings.ignoreCase);
  const reports = await offerDonors(job, (word) => findInBase(word) === undefined && !base.metadata.aliases?.has(word));
  const tokenizer = combineTokenizers([base, ...donors].map(({ metadata }) => metadata.tokenizer));
  return { embedding: additions.finish({ tokenizer }), donors: reports };
}

async function fromCorpus(job: Job, source: Corpus, spool: Spool) {
  const { base, donors, additions, settings, options, pool } = job;
  const prepared = prepareBase(base, pool);
  const corpus = await readCorpus(source, [base, ...donors], options, { pool, spool });
  const entries = sortWords(base, corpus, (word) => isKnownToAny(donors, word));
  const lacking = entries.all.flatMap(({ row, count, word }) =>
    row === undefined && count >= settings.minCount ? word : [],
  );
  options.onOutline?.({ words: lacking });
  const learnt = await learnText(prepared, corpus, entries, { ...settings, pool }).catch((error) => {
    const isTooShort = hasCode(error, "TOO_FEW_WORDS") || hasCode(error, "NO_BETTER_THAN_CHANCE");
    if (!isTooShort || (donors.length === 0 && lacking.length > 0)) throw error;
    if (donors.length > 0) settings.onNotice?.(`${error.message} Its words come from the donors alone.`);
  });
  const readings = learnt?.readings ?? new Map<string, string>();
  const wanted = new Set(lacking.filter((word) => !readings.has(word)));
  const unknown = [...wanted].filter((word) => !isKnownToAny(donors, word));
  const reports = await offerDonors(job, (word) => wanted.has(word), unknown);
  // The file that is written may be passed on, so it tells nothing of the user's folders.
  const text = learnt && (await offerText(base, learnt, { ...settings, additions, name: basename(corpus.name) }));

  const found = [
    ...[...entries.aliases].map(([alias, word]) => [alias, readings.get(word) ?? word] as const),
    ...readings,
  ];
  const kept = found.filter(([, word]) => additions.has(word) || isKnownToAny([base], word));
  const aliases = new Map([...kept, ...(base.metadata.aliases ?? [])]);
  const tokenizer = combineTokenizers([
    corpus.tokenizer,
    ...[base, ...donors].map(({ metadata }) => metadata.tokenizer),
  ]);
  const embedding = additions.finish({ tokenizer, aliases: aliases.size > 0 ? aliases : undefined });
  return {
    embedding,
    donors: reports,
    text,
    corpus: {
      aliases: aliases.size - (base.metadata.aliases?.size ?? 0),
      terms: corpus.terms.length,
      leftOut: entries.leftOut,
    },
    coverage: { before: shareKnown(base, corpus), after: shareKnown(embedding, corpus) },
  };
}

/**
 * Gives `base` a vector for each word of `corpus` that it lacks, or without a corpus for each word of the donors, and
 * measures the result on held-out words.
 * @example const { embedding, report } = await expand(pretrained, { corpus: "articles/" })
 */
export function expand(base: Embedding, options: ExpandOptions): Promise<Expansion>;
export function expand(
  base: Embedding,
  donors: Embedding | readonly Embedding[],
  options?: ExpandOptions,
): Promise<Expansion>;
export async function expand(
  base: Embedding,
  second: Embedding | readonly Embedding[] | ExpandOptions = [],
  third: ExpandOptions = {},
): Promise<Expansion> {
  const hasDonors = Array.isArray(second) || "vocabulary" in second;
  const [donors, options] = hasDonors ? [[second].flat() as Embedding[], third] : [[], second as ExpandOptions];
  const { corpus, names: _, ...flags } = options;
  const settings = { ...flags, ...resolveOptions(expandOptions, flags) };
  if (donors.length === 0 && corpus === undefined)
    throw new OptionError("Give `corpus`, or at least one donor.", { code: "MISSING_OPTION" });
  options.onOutline?.(outlineOf(base));
  const stale = await staleWords(base, donors, settings);
  const additions = new Additions(base);
  const { embedding, ...found } = await Pool.use(settings.threads, settings.signal, async (pool) => {
    const job = { base, donors, additions, stale, settings, options, pool };
    if (corpus === undefined) return fromDonors(job);
    return Spool.use((spool) => fromCorpus(job, corpus, spool));
  });
  const { size } = embedding;
  return { embedding, report: { added: size - base.size, refreshed: additions.refreshed, size, ...found } };
}
