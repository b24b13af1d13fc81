// How alike a new name is to each node's, by meaning and by spelling.
import type { Embedding } from "../embedding/embedding.js";
import { GEOMETRIES } from "../embedding/geometry.js";
import { labelOf } from "../embedding/node-names.js";
import { multiply } from "../math/products.js";
import { addScaled, setLength } from "../math/vector.js";
import { foldCaseAndWidth } from "../text/tokenizer/normalize.js";

/** The whole name's meaning, its head word's, its other words', its character n-grams, and its words. */
export const CHANNELS = 5;
const DENSE_CHANNELS = 3;
const HEAD_WEIGHT = 1.3;
/** The head of "bag for shoes" is "bag". */
const PREPOSITION = /^(for|of|with|in|on|to|by|from)$/;
const FILLER = /^(and|or|the|a|an|の|と|や|用)$/;
/** Scripts that put no spaces between words. */
const UNSPACED = /[\u3000-\ud7ff]/;
/** Terms of more names than this cost much time, and say little. */
const MOST_HOLDERS = 3000;

export interface Name {
  /** At unit length, or zeros: one for each dense channel. */
  readonly vectors: Float32Array[];
  /** For each sparse channel. */
  readonly terms: string[][];
  /** Without a plural's ending. */
  readonly words: readonly string[];
  readonly head: string;
  /** The share of its words that have a vector. */
  readonly known: number;
}

const stemOf = (word: string) => word.replace(/(?<=..)(ies|y|es|(?<!s)s|e)$/, "");

function gramsOf(text: string): string[] {
  const padded = ` ${text} `;
  const sizes = UNSPACED.test(text) ? [1, 2, 3] : [3, 4, 5];
  return [
    ...new Set(
      sizes.flatMap((size) => Array.from({ length: padded.length - size + 1 }, (_, at) => padded.slice(at, at + size))),
    ),
  ];
}

/** Cosines of TF-IDF vectors, through the list of the names that have each term. */
class TermIndex {
  readonly #holders = new Map<string, number[]>();
  readonly #lengths: Float32Array;

  constructor(all: readonly (readonly string[])[]) {
    for (const [node, terms] of all.entries())
      for (const term of terms) if (this.#holders.get(term)?.push(node) === undefined) this.#holders.set(term, [node]);
    this.#lengths = new Float32Array(all.length);
    for (const [node, terms] of all.entries()) this.#lengths[node] = this.#lengthOf(terms);
  }

  cosines(terms: readonly string[]): Float32Array {
    const [out, own] = [new Float32Array(this.#lengths.length), this.#lengthOf(terms)];
    for (const term of terms) {
      const [holders = [], square] = [this.#holders.get(term), this.#rarity(term) ** 2 / own];
      if (holders.length <= MOST_HOLDERS) for (const node of holders) out[node] += square / this.#lengths[node];
    }
    return out;
  }

  /** A term that one name has counts as one that none has, so that a node tested on its own name gains nothing. */
  #rarity(term: string): number {
    return Math.log(1 + this.#lengths.length / Math.max(2, this.#holders.get(term)?.length ?? 0));
  }

  #lengthOf(terms: readonly string[]): number {
    return Math.sqrt(terms.reduce((sum, term) => sum + this.#rarity(term) ** 2, 0)) || 1;
  }
}

export class NameSpace {
  readonly names: readonly Name[];
  readonly #vectors: Embedding;
  readonly #mean: Float32Array;
  readonly #wordVectors = new Map<string, Float32Array | undefined>();
  /** For each dense channel, a column for each node. */
  readonly #columns: Float32Array[];
  readonly #indexes: TermIndex[];

  constructor(nodes: readonly string[], vectors: Embedding) {
    const { dim } = vectors;
    this.#vectors = vectors;
    this.#mean = new Float32Array(dim);
    const words = nodes.map((node) => this.#wordsOf(labelOf(node)));
    // What all the tree's words share tells no two of them apart.
    const found = [...new Set(words.flat())]
      .map((word) => this.#vectorOf(word))
      .filter((vector) => vector !== undefined);
    for (const vector of found) addScaled(this.#mean, vector, 1 / (found.length + 20));
    this.names = words.map((each) => this.#describe(each));
    this.#columns = Array.from({ length: DENSE_CHANNELS }, (_, channel) => {
      const columns = new Float32Array(dim * nodes.length);
      for (const [node, { vectors: own }] of this.names.entries())
        for (let i = 0; i < dim; i++) columns[i * nodes.length + node] = own[channel][i];
      return columns;
    });
    this.#indexes = [0, 1].map((channel) => new TermIndex(this.names.map(({ terms }) => terms[channel])));
  }

  describe(text: string): Name {
    return this.#describe(this.#wordsOf(text));
  }

  /** For each name, and in it for each channel, its likeness to every node. */
  compare(names: readonly Name[]): Float32Array[][] {
    const [{ dim }, count] = [this.#vectors, this.names.length];
    const dense = this.#columns.map((columns, channel) => {
      const rows = new Float32Array(names.length * dim);
      for (const [place, { vectors }] of names.entries()) rows.set(vectors[channel], place * dim);
      return multiply(rows, columns, dim).slice();
    });
    return names.map(({ terms }, place) => [
      ...dense.map((all) => all.subarray(place * count, (place + 1) * count)),
      ...this.#indexes.map((index, channel) => index.cosines(terms[channel])),
    ]);
  }

  #wordsOf(text: string): string[] {
    const tokens = this.#vectors.tokensOf(text.replace(/[_/]/g, " "));
    return tokens
      .flatMap((token) => (this.#vectorOf(token) ? token : token.split("-")))
      .filter((word) => /[\p{L}\p{N}]/u.test(word) && !FILLER.test(word));
  }

  #vectorOf(word: string): Float32Array | undefined {
    if (!this.#wordVectors.has(word)) {
      const lower = word.toLowerCase();
      const point = [lower, word, lower.replace(/('s|s)$/, "")]
        .map((each) => this.#vectors.pointInText(each))
        .find(Boolean);
      const vector = point && new Float32Array(GEOMETRIES[this.#vectors.space].toTangent(point));
      if (vector) setLength(vector, 1);
      this.#wordVectors.set(word, vector);
    }
    return this.#wordVectors.get(word);
  }

  #describe(tokens: readonly string[]): Name {
    const folded = tokens.map(foldCaseAndWidth);
    const preposition = folded.findIndex((word, place) => place > 0 && PREPOSITION.test(word));
    const headAt = (preposition > 0 ? preposition : tokens.length) - 1;
    const vectors = Array.from({ length: DENSE_CHANNELS }, () => new Float32Array(this.#vectors.dim));
    let known = 0;
    for (const [place, token] of tokens.entries()) {
      const vector = place === preposition ? undefined : this.#vectorOf(token);
      if (!vector) continue;
      known++;
      const weights = place === headAt ? [HEAD_WEIGHT, 1, Number(tokens.length === 1)] : [1, 0, 1];
      for (const [channel, weight] of weights.entries()) {
        addScaled(vectors[channel], vector, weight);
        addScaled(vectors[channel], this.#mean, -weight);
      }
    }
    for (const vector of vectors) setLength(vector, 1);
    const words = [...new Set(folded.filter((_, place) => place !== preposition).map(stemOf))];
    const spelling = folded.join(UNSPACED.test(folded.join("")) ? "" : " ");
    return {
      vectors,
      terms: [gramsOf(spelling), words],
      words,
      head: stemOf(folded[headAt] ?? ""),
      known: known / (tokens.length || 1),
    };
  }
}
