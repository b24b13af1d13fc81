import { Trainer } from "../compute/trainer.js";
import { InputError } from "../errors.js";
import type { Census } from "../text/encode.js";
import { byteSize, counted } from "../wording.js";
import { writeHuffmanTree } from "./huffman.js";
import type { TrainSettings } from "./options.js";
import { writeIdTable, writeNoiseTable } from "./sampling.js";
import { decisionsPerWord, predictionsPerToken, type Schedule } from "./schedule.js";
import { placeOnShells, steepnessFor } from "./shells.js";

/** A sum of the rates of a row's decisions, beyond which more does not improve it. */
const AMPLE_TRAINING = 2000;

/** Allocates and fills all that the training loop reads. */
export function prepareTables(census: Census, { spanLength, lanes }: Schedule, settings: TrainSettings): Trainer {
  const { model, loss, dim, window, negative: negatives } = settings;
  const wordCount = census.ids.length;
  const hierarchical = loss === "hierarchical";
  const hyperbolic = settings.space === "poincare";
  const shape = {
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
    throw new InputError(
      `The tables for ${counted(wordCount, "word")} in ${counted(dim, "dimension")} need ${byteSize(needed)}, ` +
        `and the limit here is ${byteSize(limit)}. Lower --dim or raise --min-count.`,
    );
  }

  const trainer = new Trainer(shape);
  const kept = writeIdTable(census, settings.sample, trainer.idTable);
  const allKept = kept.reduce((sum, count) => sum + count);
  const outputUses = hierarchical
    ? writeHuffmanTree(census.counts, trainer.lossTable)
    : writeNoiseTable(census.counts, trainer.lossTable).map((chance, row) => kept[row] + chance * negatives * allKept);
  const perSpan = (predictionsPerToken(settings) * spanLength) / census.tokens;
  for (const row of trainer.inputTraffic.keys()) {
    trainer.inputTraffic[row] = kept[row] * decisionsPerWord(settings) * perSpan;
    trainer.outputTraffic[row] = (outputUses[row] ?? 1) * perSpan;
  }
  for (const table of hyperbolic && hierarchical ? [trainer.inputTable, trainer.outputTable] : [trainer.inputTable]) {
    trainer.randomize(table, settings.seed);
    if (hyperbolic)
      placeOnShells(
        table,
        census.counts.map((count) => count / census.tokens),
        dim,
        table.length / wordCount,
      );
  }
  shareHotRows(trainer, lanes, (settings.epochs * census.tokens * settings.lr) / 2 / spanLength);
  return trainer;
}

/**
 * Two threads can add up their changes to a row and still converge, so they copy all busy rows. More threads
 * overshoot unless they average, which divides a row's rate by their number, so they copy only the rows that are
 * trained far more than they need. `allRates` is the sum of the rates of all spans.
 */
function shareHotRows(trainer: Trainer, lanes: number, allRates: number): void {
  const { inputTraffic, outputTraffic } = trainer;
  const canSpareRate = (row: number) =>
    (Math.min(inputTraffic[row], outputTraffic[row]) * allRates) / lanes > AMPLE_TRAINING;
  trainer.copyHotRows(lanes <= 2 ? inputTraffic.length : [...inputTraffic.keys()].filter(canSpareRate).length);
}
