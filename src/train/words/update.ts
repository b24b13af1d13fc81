// Training that goes on from an existing embedding. Only the words that the new corpus uses are in the tables.

import { Embedding } from "../../embedding/embedding.js";
import type { Contents } from "../../embedding/metadata.js";
import { isSummed } from "../../embedding/output-vectors.js";
import { bucketsOf, Subwords } from "../../embedding/subwords.js";
import { Vocabulary } from "../../embedding/vocabulary.js";
import { InputError, OptionError } from "../../errors.js";
import { addScaled } from "../../math/vector.js";
import { optionText, resolveOptions } from "../../options.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { Rows } from "../../storage/rows.js";
import { corpusOptionsFor } from "../../text/corpus/word-counts.js";
import { corpusOptions } from "../../text/options.js";
import { joinUserDictionaries } from "../../text/tokenizer/japanese/user-dictionary.js";
import type { UserDictionary } from "../../text/tokenizer/options.js";
import type { Trainer } from "../engine/trainer.js";
import type { InputRows } from "./input-rows.js";
import { canSum, type TrainOptions, type TrainSettings } from "./options.js";

/** Loads `from`, and takes from it the options that must match: the dimension, the final vectors, the subwords and the text settings. */
export async function openStart(options: TrainOptions): Promise<{ start?: Embedding; options: TrainOptions }> {
  const { from, signal, onNotice } = options;
  if (from === undefined) return { options };
  const { readPath } = await import("../../io/load.js");
  const opened =
    typeof from === "string" ? new Embedding(await readPath(from, { signal, onNotice }, { wantsOutputs: true })) : from;
  // Where the sum cannot be made again, its vectors serve as pre-trained ones.
  const start = isSummed(opened) && !canSum(options) ? opened.derive({ outputs: undefined }) : opened;
  const name = typeof from === "string" ? from : "The starting embedding";
  if (start.space !== "euclidean" || options.space === "poincare")
    throw new InputError("`from` needs Euclidean vectors, and trains in Euclidean space.", { code: "WRONG_SPACE" });
  const { subwords, outputs } = start.metadata;
  if (!options.vocabulary) options.onOutline?.({ words: start.words, subwords: subwords?.rule });
  const finalVectors = isSummed(start) ? "sum" : "input";
  const fixed = {
    dim: start.dim,
    finalVectors,
    ...(subwords && { subwords: subwords.lengths, buckets: subwords.rule.buckets }),
  } as const;
  for (const [option, value] of Object.entries(fixed)) {
    const given = options[option as keyof typeof fixed];
    if (given !== undefined && given !== value)
      throw new OptionError(`${name} has ${optionText(option, value)}, not ${given}. Leave that out.`, {
        code: "CONFLICTING_OPTIONS",
        path: name,
        found: given,
        expected: value,
      });
  }
  const isHierarchical = options.loss === "hierarchical";
  if (!outputs || isHierarchical) {
    const cause = isHierarchical
      ? "The Huffman tree is built anew"
      : `${name} has no output vectors (\`keepOutputs\` stores them)`;
    const effect = options.freeze
      ? "."
      : ", so the old words will move more than they otherwise would. `freeze` holds them still.";
    onNotice?.(`${cause}. The outputs start from zero and are learnt from this corpus${effect}`);
  }
  const keepOutputs = options.keepOutputs ?? (Boolean(outputs) && !isHierarchical && !options.vocabulary);
  const text = corpusOptionsFor([start], options);
  const dictionaries = options.userDictionary
    ? await (await import("../../text/tokenizer/japanese/prepare.js")).prepareDictionaries({
        ...text,
        ...resolveOptions(corpusOptions, text),
      })
    : text;
  const added = dictionaries.userDictionary as UserDictionary | undefined;
  // Without their entries, the old words could not be found in text any more.
  const userDictionary = text.userDictionary && joinUserDictionaries([start.textSettings?.userDictionary, added]);
  return {
    start,
    options: {
      ...options,
      ...text,
      mecabDictionary: dictionaries.mecabDictionary,
      userDictionary,
      ...fixed,
      keepOutputs,
    },
  };
}

/** Sets the rows that `start` knows, so that each old word has its old vector. */
export function copyStart(
  start: Embedding,
  trainer: Trainer,
  words: readonly string[],
  rows: InputRows,
  { rule, loss }: TrainSettings,
): void {
  const { subwords, outputs } = start.metadata;
  const ngramRow = new Map<number, number>();
  for (const [place, bucket] of rows.buckets.entries()) {
    ngramRow.set(bucket, rows.ngramRows[place]);
    const old = subwords?.rowOf(bucket) ?? -1;
    if (subwords && old >= 0) trainer.row(trainer.inputs, rows.ngramRows[place]).set(subwords.table.row(old));
  }
  for (const [row, word] of words.entries()) {
    const old = start.vocabulary.find(word);
    if (old === undefined) continue;
    const own = trainer.row(trainer.inputs, rows.own[row]);
    const buckets = rule ? bucketsOf(word, rule) : [];
    own.set(start.matrix.row(old));
    addScaled(own, own, buckets.length);
    for (const bucket of buckets) addScaled(own, trainer.row(trainer.inputs, ngramRow.get(bucket) as number), -1);
    if (outputs && isSummed(start)) addScaled(own, outputs.row(old), -1);
    if (outputs && loss === "negative") trainer.row(trainer.outputs, row).set(outputs.row(old));
  }
}

/** The old rows, with those that were trained replaced, and then the new ones. `places` has each trained row's old row, or -1. */
function overlay(old: Rows, trained: DenseRows, places: readonly number[], isFrozen: boolean): DenseRows {
  const updated = isFrozen ? DenseRows.from(old) : DenseRows.copyOf(old);
  for (const [row, place] of places.entries()) if (place >= 0 && !isFrozen) updated.row(place).set(trained.row(row));
  return updated.concat(trained.gather([...places.keys()].filter((row) => places[row] < 0)));
}

function overlaySubwords(old: Subwords, trained: Subwords, isFrozen: boolean): Subwords {
  const buckets = Array.from(trained.buckets ?? []);
  const table = overlay(
    old.table,
    trained.table,
    buckets.map((bucket) => old.rowOf(bucket)),
    isFrozen,
  );
  return new Subwords(
    old.rule,
    table,
    old.buckets && Uint32Array.from([...old.buckets, ...buckets.filter((bucket) => old.rowOf(bucket) < 0)]),
  );
}

/** All of the start's words in their order, and then the new ones. A shard with a `vocabulary` has only its own words. */
export function joinWithStart(
  start: Embedding,
  trained: Contents & { matrix: DenseRows },
  { freeze, vocabulary }: TrainSettings,
): Embedding {
  const [old, { subwords, outputs, includesOutputs, tokenizer }] = [start.metadata, trained.metadata];
  const changes = {
    tokenizer,
    includesOutputs,
    subwords: old.subwords && subwords ? overlaySubwords(old.subwords, subwords, freeze) : subwords,
  };
  if (vocabulary) return start.derive({ ...changes, vocabulary: trained.vocabulary, matrix: trained.matrix, outputs });

  const places = trained.vocabulary.words.map((word) => start.vocabulary.find(word) ?? -1);
  const words = start.words.concat(trained.vocabulary.words.filter((_, row) => places[row] < 0));
  const counts = new Float64Array(words.length);
  counts.set(start.vocabulary.counts ?? []);
  let next = start.size;
  for (const [row, place] of places.entries())
    counts[place < 0 ? next++ : place] += trained.vocabulary.counts?.[row] ?? 0;
  return start.derive({
    ...changes,
    vocabulary: new Vocabulary(words, counts),
    matrix: overlay(start.matrix, trained.matrix, places, freeze),
    // A frozen sum keeps both of its terms.
    outputs:
      outputs &&
      overlay(old.outputs ?? DenseRows.zeros(start.size, start.dim), outputs, places, freeze && isSummed(start)),
  });
}
