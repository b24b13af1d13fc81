// What the page asks about one embedding.

import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import { Pool } from "../../runtime/pool.js";
import { bytesOf } from "../../runtime/scratch.js";
import { foldCaseAndWidth } from "../../text/tokenizer/normalize.js";
import { diskLayout, neighborGraph, principalLayout } from "../layouts.js";

const NEIGHBORS = 15;
const COMPLETIONS = 8;

export interface ListedWord {
  word: string;
  row: number;
  score?: number;
  origin?: { donor: string; confidence: number };
}

/** A word or an expression with its neighbours, or why it has none. */
export interface Found {
  own?: ListedWord;
  neighbors: ListedWord[];
  problem?: string;
}

export interface Summary {
  name: string;
  size: number;
  dim: number;
  isHyperbolic: boolean;
  hasAdded: boolean;
}

/** An input method shows hiragana first, so that must find katakana too. */
function foldForSearch(text: string): string {
  return foldCaseAndWidth(text).replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

export class Answers {
  readonly embedding: Embedding;
  readonly summary: Summary;
  /** Sent as they are: x and y in float32, or radius and angle in float64. */
  readonly layout: Uint8Array;
  readonly #folded: string[];
  #graph?: Promise<Uint8Array>;

  /** Does all that would slow the first answers. */
  constructor(embedding: Embedding, name: string) {
    const { size, dim, space, metadata, words, matrix } = embedding;
    this.embedding = embedding;
    this.summary = { name, size, dim, isHyperbolic: space === "poincare", hasAdded: Boolean(metadata.provenance) };
    this.layout = bytesOf(space === "poincare" ? diskLayout(embedding) : principalLayout(matrix));
    this.#folded = words.map((word) => (/[^a-z0-9ぁ-ゖ一-龥]/.test(word) ? foldForSearch(word) : word));
    for (let round = 0; round < 3; round++) this.search(words[0]);
  }

  complete(start: string): string[] {
    const wanted = foldForSearch(start);
    const found: string[] = [];
    for (let row = 0; row < this.#folded.length && found.length < COMPLETIONS; row++)
      if (this.#folded[row].startsWith(wanted)) found.push(this.embedding.words[row]);
    return found;
  }

  search(query: string): Found {
    const { embedding } = this;
    const entry = (word: string, score?: number): ListedWord => {
      const row = embedding.rowOf(word);
      return { word: embedding.words[row], row, score, origin: embedding.origin(word) };
    };
    try {
      const own = embedding.has(query) ? entry(query) : undefined;
      const found = own ? embedding.similar(query, { top: NEIGHBORS }) : embedding.analogy(query, { top: NEIGHBORS });
      return { own, neighbors: found.map(({ word, score }) => entry(word, score)) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { neighbors: [], problem: error.message };
    }
  }

  /** The core's size and the number of neighbours, then the rows, then the cosines: 4 bytes each. */
  graph(threads: number | undefined, signal: AbortSignal): Promise<Uint8Array> {
    if (this.summary.isHyperbolic) throw new InputError("UMAP is for Euclidean embeddings.", { code: "WRONG_SPACE" });
    this.#graph ??= Pool.use(threads, signal, async (pool) => {
      const { core, top, rows, cosines } = await neighborGraph(this.embedding.matrix, pool);
      return Buffer.concat([Uint32Array.of(core, top), rows, cosines].map(bytesOf));
    });
    return this.#graph;
  }
}
