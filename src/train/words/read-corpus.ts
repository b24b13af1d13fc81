import { crc32 } from "node:zlib";
import { liveAliases } from "../../embedding/derive.js";
import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import type { Pool } from "../../runtime/pool.js";
import { encodeCorpus } from "../../text/corpus/encode.js";
import type { Corpus } from "../../text/corpus/sources.js";
import type { Spool } from "../../text/corpus/spool.js";
import { counted } from "../../wording.js";
import { stopwatch } from "../engine/epochs.js";
import { buildVocabulary } from "./build-vocabulary.js";
import type { RequestedSettings, TrainOptions } from "./options.js";

export interface Run {
  /** What messages call the corpus. */
  readonly name: string;
  readonly settings: RequestedSettings;
  readonly hooks: TrainOptions;
  readonly pool: Pool;
  readonly spool: Spool;
  readonly start?: Embedding;
  /** The words that `vocabulary` lists. */
  readonly listed?: ReadonlySet<string>;
}

/** Reads the corpus into the spool. `checksum` is of its ids and its kept words. */
export async function readCorpus(corpus: Corpus, run: Run) {
  const { name, settings, hooks, pool, spool, start, listed } = run;
  const { minCount, maxVocab } = settings;
  const elapsed = stopwatch();
  let checksum = 0;
  const onIds = (ids: Uint32Array) => {
    if (settings.checkpoint) checksum = crc32(ids, checksum);
    hooks.onProgress?.({ phase: "counting", done: spool.length, seconds: elapsed() });
  };
  const { table, ...text } = await encodeCorpus(
    corpus,
    { ...hooks, ...settings },
    { pool, spool, onIds, reading: { aliases: start && liveAliases(start) } },
  );
  const isKnown = start && ((word: string) => start.vocabulary.find(word) !== undefined);
  const wordCounts = buildVocabulary(
    table,
    listed ? Infinity : minCount,
    listed ? (word) => listed.has(word) : isKnown,
    maxVocab,
  );
  const kept = wordCounts.ids.length;
  const rule = listed ? "`vocabulary`" : `\`minCount: ${minCount}\``;
  if (wordCounts.tokens === 0)
    throw new InputError(`There is nothing to train on: ${name} has no words.`, {
      code: "NOTHING_TO_LEARN",
      path: name,
    });
  if (kept < 2) {
    const best = kept === 0 ? `: the most frequent occurs ${counted(wordCounts.highestCount, "time")}` : "";
    throw new InputError(
      `${kept === 0 ? "No" : "Only one"} word of ${name} reaches ${rule}${best}. Lower \`minCount\`, or give more text.`,
      { code: "NOTHING_TO_LEARN", path: name, found: kept },
    );
  }
  const fresh = isKnown
    ? `, ${counted(wordCounts.vocabulary.words.filter((word) => !isKnown(word)).length, "new one")} among them`
    : ` that reach ${rule}`;
  hooks.onNotice?.(`Read ${counted(wordCounts.tokens, "token")}. Training on ${counted(kept, "word")}${fresh}.`);
  return { ...text, wordCounts, checksum: crc32(wordCounts.vocabulary.words.join("\n"), checksum) };
}
