import type { DenseRows, RowSource } from "../storage/dense-rows.js";
import type { TextSettings } from "../text/tokenizer/options.js";
import type { Phrase } from "../text/tokenizer/phrases.js";
import type { Space } from "./options.js";
import type { Subwords } from "./subwords.js";
import type { Vocabulary } from "./vocabulary.js";

/** Where the words that `expand` added came from. */
export interface Provenance {
  readonly names: readonly string[];
  /** For each row, 0 or its donor's place among the names, from 1. */
  readonly donors: Uint32Array;
  readonly confidences: Float32Array;
}

/** What an embedding may hold beside its words and vectors. */
export interface Metadata {
  readonly space: Space;
  /** The rows of a child and of its parent for each direct edge, if it was made from a graph. */
  readonly edges?: Uint32Array;
  readonly textSettings?: TextSettings;
  /** The phrases that were joined in its training text. */
  readonly phrases?: readonly Phrase[];
  readonly provenance?: Provenance;
  readonly subwords?: Subwords;
  /** The output vector of each word, from training with negative sampling. */
  readonly outputs?: DenseRows;
}

/** An embedding whose rows need not be in memory. */
export interface Contents<Rows extends RowSource = RowSource> {
  readonly vocabulary: Vocabulary;
  readonly matrix: Rows;
  readonly metadata: Metadata;
}

/** The metadata that hold for some of the rows. */
export function metadataOfRows(metadata: Metadata, rows: readonly number[]): Metadata {
  const { edges, provenance, outputs } = metadata;
  const places = new Map(edges ? rows.map((row, place) => [row, place]) : []);
  const isKept = (_: number, at: number, all: Uint32Array) => places.has(all[at]) && places.has(all[at ^ 1]);
  return {
    ...metadata,
    edges: edges?.filter(isKept).map((row) => places.get(row) as number),
    provenance: provenance && {
      names: provenance.names,
      donors: Uint32Array.from(rows, (row) => provenance.donors[row]),
      confidences: Float32Array.from(rows, (row) => provenance.confidences[row]),
    },
    outputs: outputs?.gather(rows),
  };
}
