import { crc32 } from "node:zlib";
import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import type { Census } from "../../text/corpus/encode.js";
import { byteSize, counted } from "../../wording.js";
import { writeHuffmanTree } from "../engine/huffman.js";
import { decisionsPerWord, predictionsPerToken, type Schedule } from "../engine/schedule.js";
import { Trainer } from "../engine/tables.js";
import { placeOnShells, steepnessFor } from "./hyperboloid.js";
import { planInputRows } from "./input-rows.js";
import type { TrainSettings } from "./options.js";
import { keepingChances, writeIdTable, writeNoiseTable } from "./sampling.js";

/** A sum of the rates of a row's decisions, beyond which more does not improve it. */
const AMPLE_TRAINING = 2000;

/** Allocates and fills all that the training loop reads. */
export function prepareTables(
  census: Census,
  { spanLength }: Schedule,
  lanes: number,
  settings: TrainSettings,
  frozen?: Embedding,
) {
  const { model, loss, dim, window, negative: negatives } = settings;
  const wordCount = census.ids.length;
  const hierarchical = loss === "hierarchical";
  const hyperbolic = settings.space === "poincare";
  const { words } = census.vocabulary;
  const chances = keepingChances(census.counts, settings.sample);
  const kept = census.counts.map((count, row) => count * chances[row]);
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
    lastId: census.distinct,
    spanLength,
    lanes,
  };
  const { needed, limit } = Trainer.size(shape);
  if (needed > limit) {
    const buckets = settings.rule ? ` and ${counted(rows.buckets.length, "bucket")}` : "";
    throw new InputError(
      `The tables for ${counted(wordCount, "word")}${buckets} in ${counted(dim, "dimension")} need ${byteSize(needed)}, ` +
        `and the limit here is ${byteSize(limit)}. Lower --dim${buckets && " or --buckets,"} or raise --min-count.`,
    );
  }

  const trainer = new Trainer(shape);
  writeIdTable(census.ids, chances, trainer.idTable);
  const allKept = kept.reduce((sum, count) => sum + count);
  const outputUses = hierarchical
    ? writeHuffmanTree(census.counts, trainer.lossTable)
    : writeNoiseTable(census.counts, trainer.lossTable, settings.negativeExponent).map(
        (chance, row) => kept[row] + chance * negatives * allKept,
      );
  const perSpan = (predictionsPerToken(settings) * spanLength) / census.tokens;
  for (const row of trainer.inputTraffic.keys()) {
    trainer.inputTraffic[row] = rows.uses[row] * decisionsPerWord(settings) * perSpan;
    trainer.outputTraffic[row] = (outputUses[row] ?? 1) * perSpan;
  }
  for (const table of hyperbolic && hierarchical ? [trainer.inputTable, trainer.outputTable] : [trainer.inputTable]) {
    // Shards that are given one vocabulary start each word from the same row.
    trainer.randomize(
      table,
      settings.seed,
      settings.vocabulary ? words.map((word, row) => [rows.own[row], crc32(word)]) : [],
    );
    if (hyperbolic)
      placeOnShells(
        table,
        census.counts.map((count) => count / census.tokens),
        dim,
        table.length / wordCount,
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
  const lanes = trainer.lanes.length;
  const { inputTraffic, outputTraffic } = trainer;
  const canSpareRate = (row: number) =>
    (Math.min(inputTraffic[row], outputTraffic[row]) * allRates) / lanes > AMPLE_TRAINING;
  trainer.copyHotRows(lanes <= 2 ? inputTraffic.length : [...inputTraffic.keys()].filter(canSpareRate).length);
}
