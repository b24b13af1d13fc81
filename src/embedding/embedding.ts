import { InputError } from "../errors.js";
import { choice, resolveOptions } from "../options.js";
import type { TextSettings } from "../tokenize/options.js";
import { respeller } from "../tokenize/respell.js";
import { counted, quoted } from "../wording.js";
import { parseExpression } from "./expression.js";
import { GEOMETRIES, type Geometry } from "./geometry.js";
import { type RowMatrix, RowMatrixBuilder } from "./matrix.js";
import { type QueryOptions, queryOptions, SPACES, type Space } from "./options.js";
import { isAScore, room } from "./poincare.js";
import { bestRows, type Query } from "./search.js";
import type { Scored } from "./shortlist.js";
import { dot, type Vector } from "./vector.js";
import { Vocabulary } from "./vocabulary.js";

export interface Neighbor {
  word: string;
  /** Higher is nearer: the cosine, or minus the hyperbolic distance. For ancestors and descendants, the is-a score. */
  score: number;
}

type Traits = { space?: Space; edges?: Uint32Array; textSettings?: TextSettings };

/** Words and their vectors. An embedding never changes: operations return a new one. */
export class Embedding {
  readonly space: Space;
  /** @internal */
  readonly vocabulary: Vocabulary;
  /** @internal */
  readonly matrix: RowMatrix;
  /** @internal The rows of a child and of its parent for each direct edge, if this was made from a graph. */
  readonly edges?: Uint32Array;
  /** How its training text was split. Query words are spelt the same way, and `createTokenizer` takes it. */
  readonly textSettings?: TextSettings;
  /** @internal A word as training would have spelt it. */
  readonly respell: (word: string) => string;
  readonly #geometry: Geometry;

  /** @internal */
  constructor(vocabulary: Vocabulary, matrix: RowMatrix, { space = "euclidean", edges, textSettings }: Traits = {}) {
    this.textSettings = textSettings;
    this.respell = textSettings ? respeller(textSettings) : (word) => word;
    this.vocabulary = vocabulary;
    this.matrix = matrix;
    this.space = space;
    this.edges = edges;
    this.#geometry = GEOMETRIES[space];
  }

  /**
   * An embedding of vectors that you already have.
   * @example Embedding.from([["cat", [1, 0]], ["dog", [0.9, 0.1]]])
   */
  static from(entries: Iterable<readonly [string, ArrayLike<number>]>, options: { space?: Space } = {}): Embedding {
    const { space } = resolveOptions({ space: choice("", SPACES, "euclidean") }, options);
    const rows = new Map<string, number>();
    let builder: RowMatrixBuilder | undefined;
    for (const [word, vector] of entries) {
      if (rows.has(word)) throw new InputError(`${quoted(word)} is given twice.`);
      rows.set(word, rows.size);
      builder ??= new RowMatrixBuilder(vector.length || 1, GEOMETRIES[space].Values);
      const row = builder.append();
      row.set(checkVector(vector, row.length, space, `The vector of ${quoted(word)}`));
    }
    if (!builder) throw new InputError("An embedding needs at least one word.");
    return new Embedding(new Vocabulary([...rows.keys()], undefined, rows), builder.finish(), { space });
  }

  /** The words, in the order of their rows. */
  get words(): readonly string[] {
    return this.vocabulary.words;
  }

  get size(): number {
    return this.words.length;
  }

  get dim(): number {
    return this.matrix.dim;
  }

  has(word: string): boolean {
    return this.#find(word) !== undefined;
  }

  /** A copy of the word's vector: float32, or float64 coordinates in the Poincaré ball. */
  vector(word: string): Vector {
    return this.#row(word).slice();
  }

  /** How often the word stood in the training corpus, where that is known. */
  count(word: string): number | undefined {
    const row = this.#rowOf(word);
    return this.vocabulary.counts?.[row] || undefined;
  }

  /** The cosine of two words, or minus their hyperbolic distance. */
  similarity(a: string, b: string): number {
    return this.#geometry.similarity(this.#row(a), this.#row(b));
  }

  distance(a: string, b: string): number {
    return this.#geometry.distance(this.#row(a), this.#row(b));
  }

  /** The word's distance from the origin. In a hyperbolic hierarchy, general nodes have the least. */
  depth(word: string): number {
    return this.#geometry.depth(this.#row(word));
  }

  /**
   * The words nearest to a word or a vector, the nearest first.
   * @example embedding.similar("paris", { top: 5 })
   */
  similar(query: string | ArrayLike<number>, options: QueryOptions = {}): Neighbor[] {
    if (typeof query === "string") return this.#nearest(this.queryOf([[this.#rowOf(query), 1]]), options);
    return this.#nearest({ vector: checkVector(query, this.dim, this.space, "The query"), excluded: [] }, options);
  }

  /**
   * The words nearest to an expression, less its own: by 3CosAdd, or by Möbius operations in hyperbolic space.
   * @example embedding.analogy("king - man + woman")
   */
  analogy(expression: string, options: QueryOptions = {}): Neighbor[] {
    const terms = parseExpression(expression, (word) => this.has(word));
    return this.#nearest(this.queryOf(terms.map(({ word, sign }) => [this.#rowOf(word), sign])), options);
  }

  /**
   * How surely `word` is a kind of `ancestor`, from 0 to 1. For hyperbolic embeddings.
   * @example embedding.isA("dog.n.01", "mammal.n.01") > 0.5
   */
  isA(word: string, ancestor: string): number {
    this.#requireHyperbolic();
    return isAScore(this.#row(word), this.#row(ancestor));
  }

  /** Shallower words with an is-a score above 0.5, the surest first. For hyperbolic embeddings. */
  ancestors(word: string, options: QueryOptions = {}): Neighbor[] {
    const own = this.#row(word);
    const ownRoom = room(own);
    return this.#relatives((other) => (room(other) > ownRoom ? isAScore(own, other) : 0), options);
  }

  /** Deeper words with an is-a score above 0.5, the surest first. For hyperbolic embeddings. */
  descendants(word: string, options: QueryOptions = {}): Neighbor[] {
    const own = this.#row(word);
    const ownRoom = room(own);
    return this.#relatives((other) => (room(other) < ownRoom ? isAScore(other, own) : 0), options);
  }

  /** @internal The query for a signed sum of rows. */
  queryOf(terms: readonly (readonly [row: number, sign: number])[]): Query {
    const vector = this.#geometry.combine(terms.map(([row, sign]) => ({ point: this.matrix.row(row), sign })));
    return { vector, excluded: terms.map(([row]) => row) };
  }

  #find(word: string): number | undefined {
    return this.vocabulary.find(word) ?? this.vocabulary.find(this.respell(word));
  }

  #rowOf(word: string): number {
    return this.#find(word) ?? this.vocabulary.require(word);
  }

  #row(word: string): Vector {
    return this.matrix.row(this.#rowOf(word));
  }

  #named(found: readonly Scored[]): Neighbor[] {
    return found.map(({ row, score }) => ({ word: this.words[row], score }));
  }

  #nearest(query: Query, options: QueryOptions): Neighbor[] {
    return this.#named(this.#geometry.nearest(this.matrix, [query], resolveOptions(queryOptions, options).top)[0]);
  }

  #relatives(score: (other: Vector) => number, options: QueryOptions): Neighbor[] {
    this.#requireHyperbolic();
    return this.#named(bestRows(this.matrix, score, resolveOptions(queryOptions, options).top, 0.5));
  }

  #requireHyperbolic(): void {
    if (this.space === "poincare") return;
    throw new InputError(
      "Is-a scores need a hyperbolic embedding. If the file holds points of the Poincaré ball, read it with --space poincare.",
    );
  }
}

/** Why a space cannot hold a vector, if it cannot. */
export function vectorFault(vector: Vector, space: Space): string | undefined {
  const square = dot(vector, vector);
  if (space === "euclidean" ? Number.isFinite(square) : square < 1) return undefined;
  return vector.every(Number.isFinite)
    ? `lies outside the Poincaré ball, at norm ${Math.sqrt(square)}`
    : "holds NaN or an infinity";
}

function checkVector(vector: ArrayLike<number>, dim: number, space: Space, name: string): Vector {
  if (vector.length !== dim)
    throw new InputError(`${name} has ${counted(vector.length, "number")} in place of ${dim}.`);
  const stored = new GEOMETRIES[space].Values(dim);
  stored.set(vector);
  const fault = vectorFault(stored, space);
  if (fault) throw new InputError(`${name} ${fault}.`);
  return stored;
}
