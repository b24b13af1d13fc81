import type { Metadata } from "../../embedding/metadata.js";
import { Subwords } from "../../embedding/subwords.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { Trainer } from "../engine/trainer.js";
import type { WordCounts } from "./build-vocabulary.js";
import { toBall } from "./hyperboloid.js";
import type { InputRows } from "./input-rows.js";
import type { TrainSettings } from "./options.js";

/** The vectors in the tables. With `inPlace` they stay in the tables' memory, which ends training and saves a copy. */
export function extractVectors(
  trainer: Trainer,
  rows: InputRows,
  wordCounts: WordCounts,
  settings: TrainSettings,
  inPlace: boolean,
) {
  const { dim, rule, space, keepOutputs } = settings;
  const { words } = wordCounts.vocabulary;
  const take = (table: Float32Array, chosen: Uint32Array, staysInTable: boolean) => {
    const matrix = staysInTable
      ? new DenseRows(dim, [table.subarray(0, chosen.length * dim)])
      : DenseRows.zeros(chosen.length, dim);
    for (let place = 0; place < chosen.length; place++) matrix.row(place).set(trainer.row(table, chosen[place]));
    return matrix;
  };
  const vectors = take(trainer.inputTable, rows.own, inPlace && !rows.parts);
  const subwords = rule && new Subwords(rule, take(trainer.inputTable, rows.ngramRows, inPlace), rows.buckets);
  for (let row = 0; subwords && row < words.length; row++) subwords.toVector(vectors.row(row), words[row]);
  const outputs = keepOutputs ? take(trainer.outputTable, Uint32Array.from(words.keys()), inPlace) : undefined;
  const metadata: Metadata = { space, subwords, outputs };
  return { matrix: space === "poincare" ? toBall(vectors, wordCounts.counts) : vectors, metadata };
}
