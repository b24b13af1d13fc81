import type { Metadata } from "../../embedding/metadata.js";
import { Subwords } from "../../embedding/subwords.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { WordCounts } from "../../text/corpus/encode.js";
import type { Trainer } from "../engine/tables.js";
import { toBall } from "./hyperboloid.js";
import type { InputRows } from "./input-rows.js";
import type { TrainSettings } from "./options.js";

/** The vectors in the tables. The last call takes them in place, because a copy would raise the peak memory by half. */
export function extractVectors(
  trainer: Trainer,
  rows: InputRows,
  wordCounts: WordCounts,
  settings: TrainSettings,
  isLast: boolean,
) {
  const { dim, rule, space, keepOutputs } = settings;
  const { words } = wordCounts.vocabulary;
  const take = (table: Float32Array, chosen: Uint32Array, inPlace: boolean) => {
    const matrix = inPlace
      ? new DenseRows(dim, [table.subarray(0, chosen.length * dim)])
      : DenseRows.zeros(chosen.length, dim);
    for (let place = 0; place < chosen.length; place++) matrix.row(place).set(trainer.row(table, chosen[place]));
    return matrix;
  };
  const vectors = take(trainer.inputTable, rows.own, isLast && !rows.parts);
  const subwords = rule && new Subwords(rule, take(trainer.inputTable, rows.ngramRows, isLast), rows.buckets);
  for (let row = 0; subwords && row < words.length; row++) subwords.toVector(vectors.row(row), words[row]);
  const outputs = keepOutputs ? take(trainer.outputTable, Uint32Array.from(words.keys()), isLast) : undefined;
  const metadata: Metadata = { space, subwords, outputs };
  return { matrix: space === "poincare" ? toBall(vectors, wordCounts.counts) : vectors, metadata };
}
