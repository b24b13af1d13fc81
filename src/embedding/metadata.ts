import type { RowMatrix, RowSource } from "../storage/dense-rows.js";
import type { TextSettings } from "../text/tokenizer/options.js";
import type { Phrase } from "../text/tokenizer/phrases.js";
import type { Space } from "./options.js";
import type { Subwords } from "./subwords.js";
import type { Vocabulary } from "./vocabulary.js";

/** Where the words that `expand` added came from. */
export interface Origins {
  readonly names: readonly string[];
  /** For each row, 0 or its donor's place among the names, from 1. */
  readonly donors: Uint32Array;
  readonly confidences: Float32Array;
}

/** What an embedding may hold beside its words and vectors. */
export interface Traits {
  readonly space: Space;
  /** The rows of a child and of its parent for each direct edge, if it was made from a graph. */
  readonly edges?: Uint32Array;
  readonly textSettings?: TextSettings;
  /** The phrases that were joined in its training text. */
  readonly phrases?: readonly Phrase[];
  readonly origins?: Origins;
  readonly subwords?: Subwords;
  /** The output vector of each word, from training with negative sampling. */
  readonly outputs?: RowMatrix;
}

/** An embedding whose rows need not be in memory. */
export interface Contents<Rows extends RowSource = RowSource> {
  readonly vocabulary: Vocabulary;
  readonly matrix: Rows;
  readonly traits: Traits;
}

/** The traits that hold for some of the rows. */
export function traitsOfRows(traits: Traits, rows: readonly number[]): Traits {
  const { edges, origins, outputs } = traits;
  const places = new Map(edges ? rows.map((row, place) => [row, place]) : []);
  const isKept = (_: number, at: number, all: Uint32Array) => places.has(all[at]) && places.has(all[at ^ 1]);
  return {
    ...traits,
    edges: edges?.filter(isKept).map((row) => places.get(row) as number),
    origins: origins && {
      names: origins.names,
      donors: Uint32Array.from(rows, (row) => origins.donors[row]),
      confidences: Float32Array.from(rows, (row) => origins.confidences[row]),
    },
    outputs: outputs?.gather(rows),
  };
}
