// Finds phrases as gensim's Phrases does, by word2phrase's score (Mikolov et al. 2013) or by NPMI (Bouma 2009).

import { InputError, OptionError } from "../../errors.js";
import { readWords } from "../../io/tables/word-list.js";
import { resolveOptions } from "../../options.js";
import { mapInOrder, Pool, pause } from "../../runtime/pool.js";
import { counted } from "../../wording.js";
import { type ChunkJob, markTask } from "../corpus/chunk-tasks.js";
import { countCorpus } from "../corpus/encode.js";
import { openCorpus } from "../corpus/open.js";
import { type Corpus, corpusName } from "../corpus/sources.js";
import { readSpool, Spool } from "../corpus/spool.js";
import type { WordTable } from "../corpus/word-table.js";
import { DEFAULT_THRESHOLDS, type PhraseOptions, type PhraseSettings, phraseOptions } from "../options.js";
import { type Phrase, phraseTables } from "../tokenizer/phrases.js";
import { PairCounts } from "./pair-counts.js";

/** gensim's ENGLISH_CONNECTOR_WORDS. */
const ENGLISH_CONNECTORS = "a an the for of with without at from to in on by and or".split(" ");
const BLOCK_IDS = 2 ** 20;
/** Stands between two words that have no connector between them. */
const NOTHING = 0;

export interface ScoredPhrase extends Phrase {
  readonly pass: number;
  readonly score: number;
  readonly count: number;
}

/** Counts each word with the next that is no connector. Returns the counts, and the runs of connectors by their ids. */
async function countPairs(spool: Spool, isConnector: Uint8Array, signal?: AbortSignal) {
  const pairs = new PairCounts();
  const runs: { before: number; word: number; next: Map<number, number> }[] = [
    { before: NOTHING, word: 0, next: new Map() },
  ];
  const block = new Uint32Array(BLOCK_IDS);
  let [first, between] = [0, NOTHING];
  const count = (ids: Uint32Array) => {
    for (const id of ids) {
      if (!isConnector[id]) {
        if (first !== 0 && id !== 0) pairs.add(first, between, id);
        first = id;
        between = NOTHING;
      } else if (first !== 0) {
        const { next } = runs[between];
        if (!next.has(id)) next.set(id, runs.push({ before: between, word: id, next: new Map() }) - 1);
        between = next.get(id) as number;
      }
    }
  };
  for (let start = 0; start < spool.length; start += BLOCK_IDS) {
    await pause(signal);
    const ids = block.subarray(0, Math.min(BLOCK_IDS, spool.length - start));
    readSpool(spool.descriptor, start, ids);
    count(ids);
  }
  return { pairs, runs };
}

async function scorePairs(
  table: WordTable,
  spool: Spool,
  connectors: Set<string>,
  settings: PhraseSettings,
  pass: number,
) {
  const { minCount, scoring, threshold = DEFAULT_THRESHOLDS[scoring] } = settings;
  const [counts, isConnector] = [new Float64Array(table.size + 1), new Uint8Array(table.size + 1)];
  const words = new Map<number, string>();
  let [tokens, distinct] = [0, table.size];
  table.forEach((id, count, spell) => {
    counts[id] = count;
    tokens += count;
    if (count >= minCount) words.set(id, spell());
    if (connectors.size === 0 || !connectors.has(spell())) return;
    isConnector[id] = 1;
    distinct--;
  });
  const { pairs, runs } = await countPairs(spool, isConnector, settings.signal);
  if (pairs.forgotten > 0)
    settings.onNotice?.(
      `There were too many pairs to hold, so those seen up to ${counted(pairs.forgotten, "time")} were dropped on the way.`,
    );
  const found: ScoredPhrase[] = [];
  pairs.forEach((first, between, last, count) => {
    if (count < minCount) return;
    const score =
      scoring === "npmi"
        ? Math.log((count * tokens) / counts[first] / counts[last]) / Math.log(tokens / count)
        : ((count - minCount) / counts[first] / counts[last]) * (distinct + pairs.size);
    if (!(score > threshold)) return;
    const ids = [last];
    for (let run = between; run !== NOTHING; run = runs[run].before) ids.push(runs[run].word);
    const parts = [first, ...ids.reverse()].map((id) => words.get(id) as string);
    // A token with a space in it could not be told from two in the table of phrases.
    if (!parts.some((part) => /\s/.test(part))) found.push({ words: parts, score, count, pass });
  });
  return found.sort((a, b) => b.score - a.score || (String(a.words) < String(b.words) ? -1 : 1));
}

/** Keeps the tokens on disk, so that each pass can read them however the corpus came. */
async function keepTokens(jobs: AsyncIterable<ChunkJob>, spool: Spool, pool: Pool) {
  const sizes: number[] = [];
  for await (const bytes of mapInOrder(pool, markTask, jobs)) {
    // A chunk may end in the middle of a line, but not of a token.
    const padded = new Uint32Array((bytes.length >> 2) + 1).fill(0xffffffff);
    new Uint8Array(padded.buffer).set(bytes);
    sizes.push(padded.length);
    await spool.append(padded);
  }
  return async function* (splitter: ChunkJob["splitter"]): AsyncGenerator<ChunkJob> {
    let start = 0;
    for (const size of sizes) {
      const padded = new Uint32Array(size);
      readSpool(spool.descriptor, start, padded);
      start += size;
      yield { chunk: { bytes: new Uint8Array(padded.buffer), splitAtSpaces: false }, splitter };
    }
  };
}

/**
 * Finds collocations, the best of each pass first. `train`, `tokenize` and `createTokenizer` take them as `phrases`.
 * @example const found = await phrases("corpus.txt", { passes: 2, connectors: "english" })
 */
export async function phrases(corpus: Corpus, options: PhraseOptions = {}): Promise<ScoredPhrase[]> {
  const settings = { ...options, ...resolveOptions(phraseOptions, options) };
  if (settings.scoring === "npmi" && Math.abs(settings.threshold ?? 0) > 1)
    throw new OptionError('With `scoring: "npmi"`, `threshold` lies between -1 and 1.', {
      code: "INVALID_OPTION",
      found: settings.threshold,
    });
  const connectors = new Set(
    String(settings.connectors).toLowerCase() === "english"
      ? ENGLISH_CONNECTORS
      : await readWords(settings.connectors ?? [], settings),
  );
  return Spool.use((kept) =>
    Pool.use(settings.threads, settings.signal, async (pool) => {
      const { jobs } = await openCorpus(corpus, { ...settings, phrases: undefined }, pool.size);
      const again = settings.passes > 1 ? await keepTokens(jobs, kept, pool) : undefined;
      let found: ScoredPhrase[] = [];
      for (let pass = 1; pass <= settings.passes; pass++) {
        const fresh = await Spool.use(async (ids) => {
          const table = await countCorpus(again?.({ phrases: phraseTables(found) }) ?? jobs, pool, (chunk) =>
            ids.append(chunk),
          );
          if (table.size === 0)
            throw new InputError(`There is nothing to look for phrases in: ${corpusName(corpus)} has no words.`, {
              code: "EMPTY_INPUT",
              path: corpusName(corpus),
            });
          return scorePairs(table, ids, connectors, settings, pass);
        });
        found = found.concat(fresh);
        settings.onNotice?.(`Pass ${pass}: ${counted(fresh.length, "phrase")}.`);
      }
      return found;
    }),
  );
}
