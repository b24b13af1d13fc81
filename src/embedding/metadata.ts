import type { Evidence } from "../graph/evidence.js";
import type { DenseRows } from "../storage/dense-rows.js";
import type { Rows } from "../storage/rows.js";
import type { Tokenizer } from "../text/tokenizer/tokenizer.js";
import type { Space } from "./options.js";
import type { Subwords } from "./subwords.js";
import type { Vocabulary } from "./vocabulary.js";

/** Where the words that `expand` added came from. */
export interface Provenance {
  readonly names: readonly string[];
  /** For each row, 0 or its donor's place among the names, from 1. */
  readonly donors: Uint32Array;
  readonly confidences: Float32Array;
  /** How often each word stood in the corpora that it was added from, or 0. */
  readonly counts?: Float64Array;
}

/**
 * What the points were placed for. Only with `ancestors` do they tell is-a by themselves. A `network` has undirected
 * edges, and `words` are hyperbolic word vectors. A hyperbolic file that names none is taken to have `ancestors`.
 */
export const OBJECTIVES = ["ancestors", "distances", "network", "words"] as const;
export type Objective = (typeof OBJECTIVES)[number];

/** What an embedding may hold beside its words and vectors. A part that refers to rows needs a rule in `derive`. */
export interface Metadata {
  readonly space: Space;
  /** How text becomes its words. */
  readonly tokenizer?: Tokenizer;
  /** Other spellings, each with the word that it stands for in text. One whose word has no row is ignored. */
  readonly aliases?: ReadonlyMap<string, string>;
  readonly subwords?: Subwords;
  /** The rows of a child and of its parent for each direct edge, if it was made from a graph. */
  readonly edges?: Uint32Array;
  /** The counted pairs that a noisy hierarchy was made from. They answer is-a, and the edges are only its likeliest links. */
  readonly evidence?: Evidence;
  readonly objective?: Objective;
  readonly provenance?: Provenance;
  /** The output vector of each word, from training with negative sampling. */
  readonly outputs?: DenseRows;
  /** Whether each vector is the sum of its word's input vector and of its row of `outputs`. Without those it means nothing. */
  readonly includesOutputs?: boolean;
}

/** All that an embedding is made of, and that a file may hold. */
export interface Contents {
  readonly vocabulary: Vocabulary;
  readonly matrix: Rows;
  readonly metadata: Metadata;
}
