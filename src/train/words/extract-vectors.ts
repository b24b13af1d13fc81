import type { Metadata } from "../../embedding/metadata.js";
import { Subwords } from "../../embedding/subwords.js";
import { addScaled } from "../../math/vector.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { Trainer } from "../engine/trainer.js";
import type { WordCounts } from "./build-vocabulary.js";
import { toBall } from "./hyperboloid.js";
import type { InputRows } from "./input-rows.js";
import type { TrainSettings } from "./options.js";

/** Room in a table's own blocks for so many of its rows without their padding. No row moves to a later place. */
function roomIn(table: DenseRows, rowCount: number, dim: number): DenseRows {
  const blocks = table.blocks.map((block) => block.subarray(0, (block.length / table.dim) * dim));
  return new DenseRows(dim, blocks).slice(0, rowCount);
}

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
  const take = (table: DenseRows, chosen: Uint32Array, staysInTable: boolean) => {
    if (staysInTable && table.dim === dim && chosen.every((row, place) => row === place))
      return table.slice(0, chosen.length);
    const matrix = staysInTable ? roomIn(table, chosen.length, dim) : DenseRows.zeros(chosen.length, dim);
    for (let place = 0; place < chosen.length; place++) matrix.row(place).set(trainer.row(table, chosen[place]));
    return matrix;
  };
  const vectors = take(trainer.inputs, rows.own, inPlace && !rows.parts);
  const subwords = rule && new Subwords(rule, take(trainer.inputs, rows.ngramRows, inPlace), rows.buckets);
  for (let row = 0; subwords && row < words.length; row++) subwords.toVector(vectors.row(row), words[row]);
  const isSum = settings.finalVectors === "sum";
  for (let row = 0; isSum && row < words.length; row++)
    addScaled(vectors.row(row), trainer.row(trainer.outputs, row), 1);
  const outputs = keepOutputs ? take(trainer.outputs, Uint32Array.from(words.keys()), inPlace) : undefined;
  const metadata: Metadata = { space, subwords, outputs, includesOutputs: isSum && keepOutputs };
  return { matrix: space === "poincare" ? toBall(vectors, wordCounts.counts) : vectors, metadata };
}
