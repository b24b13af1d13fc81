import { crc32 } from "node:zlib";
import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import type { Pool } from "../../runtime/pool.js";
import { byteSize, counted } from "../../wording.js";
import { writeHuffmanTree } from "../engine/huffman.js";
import { trainerSize } from "../engine/layout.js";
import { randomize } from "../engine/randomize.js";
import type { Schedule } from "../engine/schedule.js";
import type { Trainer } from "../engine/trainer.js";
import type { WordCounts } from "./build-vocabulary.js";
import { placeOnHyperboloid, steepnessFor } from "./hyperboloid.js";
import { planInputRows } from "./input-rows.js";
import type { TrainSettings } from "./options.js";
import { keepingChances, writeAliasTable, writeIdTable } from "./sampling.js";
import { trainerShapeOf, WordTrainer } from "./word-trainer.js";
import { decisionsPerWord, predictionsPerToken } from "./workload.js";

/** A sum of the rates of a row's decisions, beyond which more does not improve it. */
const AMPLE_TRAINING = 2000;
/** An n-gram is one of many parts of a mean, so threads can move it further before they overshoot together. */
const NGRAM_WEIGHT = 1 / 4;

/** Allocates and fills all that the training loop reads. */
export async function prepareTables(
  wordCounts: WordCounts,
  { spanLength, threadCount }: Schedule,
  pool: Pool,
  settings: TrainSettings,
  frozen?: Embedding,
) {
  const { model, loss, dim, window, negative: negatives } = settings;
  const wordCount = wordCounts.ids.length;
  const hierarchical = loss === "hierarchical";
  const hyperbolic = settings.space === "poincare";
  const { words } = wordCounts.vocabulary;
  const chances = keepingChances(wordCounts.counts, settings.sample);
  const kept = wordCounts.counts.map((count, row) => count * chances[row]);
  const rows = planInputRows(words, kept, settings.rule, frozen);
  const shape = {
    fixedWindow: settings.fixedWindow,
    sumsContext: settings.context === "sum",
    parts: rows.parts,
    inputCount: rows.uses.length,
    cbow: model === "cbow",
    hierarchical,
    steepness: hyperbolic ? steepnessFor(dim) : undefined,
    // One table measured better in hyperbolic space.
    tied: hyperbolic && !hierarchical,
    dim,
    window,
    negatives,
    wordCount,
    lastId: wordCounts.distinct,
    spanLength,
    threadCount: Math.min(pool.size, threadCount),
  };
  const { needed, limit } = trainerSize(trainerShapeOf(shape));
  if (needed > limit) {
    const buckets = settings.rule ? ` and ${counted(rows.buckets.length, "bucket")}` : "";
    throw new InputError(
      `The tables for ${counted(wordCount, "word")}${buckets} in ${counted(dim, "dimension")} need ${byteSize(needed)}, ` +
        `and the limit here is ${byteSize(limit)}. Lower \`dim\`${buckets && " or `buckets`,"} or raise \`minCount\`.`,
      { code: "OVER_LIMIT", limit, found: needed },
    );
  }

  const trainer = new WordTrainer(shape);
  writeIdTable(wordCounts.ids, chances, trainer.idTable);
  const allKept = kept.reduce((sum, count) => sum + count);
  const outputUses = hierarchical
    ? writeHuffmanTree(wordCounts.counts, trainer.lossTable)
    : writeAliasTable(wordCounts.counts, trainer.lossTable, settings.negativeExponent).map(
        (chance, row) => kept[row] + chance * negatives * allKept,
      );
  const perSpan = (predictionsPerToken(settings) * spanLength) / wordCounts.tokens;
  for (const row of trainer.inputUpdates.keys()) {
    trainer.inputUpdates[row] =
      rows.uses[row] * decisionsPerWord(settings) * perSpan * (settings.rule ? NGRAM_WEIGHT : 1);
    trainer.outputUpdates[row] = (outputUses[row] ?? 1) * perSpan;
  }
  // Shards that are given one vocabulary start each word from the same row.
  const keys = settings.vocabulary ? new Float64Array(shape.inputCount).fill(Number.NaN) : undefined;
  if (keys) for (const [row, word] of words.entries()) keys[rows.own[row]] = crc32(word);
  for (const table of hyperbolic && hierarchical ? (["inputs", "outputs"] as const) : (["inputs"] as const)) {
    await randomize(trainer, { table, seed: settings.seed, keys }, pool);
    if (hyperbolic)
      placeOnHyperboloid(
        trainer[table],
        wordCounts.counts.map((count) => count / wordCounts.tokens),
        dim,
      );
  }
  return { trainer, rows };
}

/**
 * Two threads can add up their changes to a row and still converge, so they copy all busy rows. More threads
 * overshoot unless they average, which divides a row's rate by their number, so they copy only the rows that are
 * trained far more than they need. `allRates` is the sum of the rates of all spans.
 */
export function shareHotRows(trainer: Trainer, allRates: number): void {
  const threadCount = trainer.threads.length;
  const { inputUpdates, outputUpdates } = trainer;
  const canSpareRate = (row: number) =>
    (Math.min(inputUpdates[row], outputUpdates[row]) * allRates) / threadCount > AMPLE_TRAINING;
  trainer.copyHotRows(threadCount <= 2 ? inputUpdates.length : [...inputUpdates.keys()].filter(canSpareRate).length);
}
