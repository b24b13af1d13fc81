import { InputError } from "../errors.js";
import type { Vector } from "../math/vector.js";
import { choice, resolveOptions, type Settings } from "../options.js";
import { exactIndex } from "../search/exact.js";
import type { Index, Query, SignedQuery } from "../search/search-index.js";
import type { Scored } from "../search/top-k.js";
import { DenseRowsBuilder } from "../storage/dense-rows.js";
import type { Rows } from "../storage/rows.js";
import type { TextSettings } from "../text/tokenizer/options.js";
import { Tokenizer } from "../text/tokenizer/tokenizer.js";
import { counted, quoted } from "../wording.js";
import { chooseAmong, penaltyFor, roundSize } from "./among.js";
import { type Bag, bagOf, meanOf, moversDistance } from "./bags.js";
import { type Changes, derive } from "./derive.js";
import { parseExpression } from "./expression.js";
import { GEOMETRIES, type Geometry, vectorFault } from "./geometry.js";
import type { Contents, Metadata } from "./metadata.js";
import { NodeNames } from "./node-names.js";
import {
  type AnalogyOptions,
  analogyOptions,
  type BatchOptions,
  batchOptions,
  type QueryOptions,
  queryOptions,
  SPACES,
  type Space,
} from "./options.js";
import { Relations } from "./relations.js";
import { UnknownWordError, Vocabulary } from "./vocabulary.js";

export interface Neighbor {
  word: string;
  /** Higher is nearer: the cosine, or minus the hyperbolic distance. For ancestors and descendants, the is-a score. */
  score: number;
  /** Present for a word that `expand` added. */
  added?: true;
}

type Text = string | readonly string[];

/** Words and their vectors. An embedding never changes: operations return a new one. */
export class Embedding {
  readonly space: Space;
  /** How its training text was split. Query words are spelt the same way, and `createTokenizer` takes it. */
  readonly textSettings?: TextSettings;
  /** @internal */
  readonly vocabulary: Vocabulary;
  /** @internal */
  readonly matrix: Rows;
  /** @internal */
  readonly metadata: Metadata;
  readonly #geometry: Geometry;
  readonly #index: Index;
  /** @internal */
  readonly relations: Relations;
  #inferredTokenizer?: Tokenizer;
  #nodeNames?: NodeNames;

  /** @internal */
  constructor({ vocabulary, matrix, metadata }: Contents) {
    this.space = metadata.space;
    this.textSettings = metadata.tokenizer?.stored;
    this.vocabulary = vocabulary;
    this.matrix = matrix;
    this.metadata = metadata;
    this.#geometry = GEOMETRIES[metadata.space];
    this.relations = new Relations(this);
    this.#index = exactIndex(matrix, this.#geometry.metric);
  }

  /**
   * An embedding of vectors that you already have.
   * @example Embedding.from([["cat", [1, 0]], ["dog", [0.9, 0.1]]])
   */
  static from(entries: Iterable<readonly [string, ArrayLike<number>]>, options: { space?: Space } = {}): Embedding {
    const { space } = resolveOptions({ space: choice("", SPACES, "euclidean") }, options);
    const words = new Set<string>();
    let builder: DenseRowsBuilder | undefined;
    for (const [word, vector] of entries) {
      if (words.has(word)) throw new InputError(`${quoted(word)} is given twice.`, { code: "MALFORMED", word });
      words.add(word);
      builder ??= new DenseRowsBuilder(vector.length || 1, GEOMETRIES[space].Values);
      const row = builder.append();
      row.set(checkVector(vector, row.length, space, `The vector of ${quoted(word)}`));
    }
    if (!builder) throw new InputError("An embedding needs at least one word.", { code: "EMPTY_INPUT" });
    return new Embedding({ vocabulary: new Vocabulary([...words]), matrix: builder.finish(), metadata: { space } });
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

  /** Whether the word is in the vocabulary. With subwords, other words have vectors too. */
  has(word: string): boolean {
    return this.#find(word) !== undefined;
  }

  /** A copy of the word's vector: float32, or float64 coordinates in the Poincaré ball. */
  vector(word: string): Vector {
    return this.#point(word).slice();
  }

  /** How often the word stood in the corpus that it was trained on or added from, where that is known. */
  count(word: string): number | undefined {
    const row = this.rowOf(word);
    return this.vocabulary.counts?.[row] || this.metadata.provenance?.counts?.[row] || undefined;
  }

  /** For a word that `expand` added, its donor and the confidence in its vector, from 0 to 1. */
  origin(word: string): { donor: string; confidence: number } | undefined {
    const row = this.rowOf(word);
    const { provenance } = this.metadata;
    if (!provenance?.donors[row]) return undefined;
    return { donor: provenance.names[provenance.donors[row] - 1], confidence: provenance.confidences[row] };
  }

  /** The word's output vector, if training kept those. */
  outputVector(word: string): Vector | undefined {
    return this.metadata.outputs?.row(this.rowOf(word)).slice();
  }

  /** The cosine of two words, or minus their hyperbolic distance. */
  similarity(a: string, b: string): number {
    return this.#geometry.similarity(this.#point(a), this.#point(b));
  }

  distance(a: string, b: string): number {
    return this.#geometry.distance(this.#point(a), this.#point(b));
  }

  /** The word's distance from the origin. In a hyperbolic hierarchy, general nodes have the least. */
  depth(word: string): number {
    this.relations.checkDepths();
    return this.#geometry.depth(this.#point(word));
  }

  /**
   * The words nearest to a word or a vector, the nearest first.
   * @example embedding.similar("paris", { top: 5 })
   */
  similar(query: string | ArrayLike<number>, options: QueryOptions = {}): Neighbor[] {
    return this.#nearest(this.#query(query), resolveOptions(queryOptions, options));
  }

  /** `similar` for each of many queries, in one pass and on all cores. */
  async similarBatch(queries: Iterable<string | ArrayLike<number>>, options: BatchOptions = {}): Promise<Neighbor[][]> {
    const { top, among, threads } = resolveOptions(batchOptions, options);
    const asked = Array.from(queries, (query) => this.#query(query));
    const [{ Pool }, { answerAll }] = await Promise.all([import("../runtime/pool.js"), import("../search/batch.js")]);
    const penalties = asked.map(({ excluded }) => penaltyFor(this.metadata.provenance, among, excluded));
    const answers: Neighbor[][] = Array(asked.length);
    await Pool.use(threads, options.signal, async (pool) => {
      for (let round = 0, open = [...asked.keys()]; open.length > 0; round++) {
        const size = roundSize(top, penalties.find(Boolean), round);
        const found = await answerAll(
          this.#index,
          open.map((place) => asked[place]),
          size,
          pool,
        );
        open = open.filter((place, at) => {
          const chosen = chooseAmong(found[at], size, top, penalties[place]);
          if (chosen) answers[place] = this.#named(chosen);
          return !chosen;
        });
      }
    });
    return answers;
  }

  /**
   * The words nearest to an expression, less its own: by 3CosAdd or 3CosMul, or by Möbius operations in hyperbolic space.
   * @example embedding.analogy("king - man + woman")
   */
  analogy(expression: string, options: AnalogyOptions = {}): Neighbor[] {
    const { top, among, method } = resolveOptions(analogyOptions, options);
    const terms = parseExpression(expression, (word) => this.has(word)).map(({ word, sign }) => this.#term(word, sign));
    if (method === "add") return this.#nearest(this.#sum(terms), { top, among });
    const bestByCosMul = this.#index.bestByCosMul?.bind(this.#index);
    if (!bestByCosMul)
      throw new InputError("3CosMul needs a Euclidean embedding. Leave out `method`.", {
        code: "WRONG_SPACE",
        found: this.space,
      });
    return this.#choose(
      (size) => bestByCosMul(terms, size),
      terms.flatMap(({ excluded }) => excluded),
      { top, among },
    );
  }

  /** The place of `other` among the neighbours of `word`, from 1. */
  rank(word: string, other: string): number {
    return 1 + this.#index.countAbove(this.#term(word, 1), this.similarity(word, other));
  }

  /**
   * The word that is farthest from the mean of all.
   * @example embedding.oddOneOut(["breakfast", "cereal", "dinner", "lunch"]) // "cereal"
   */
  oddOneOut(words: readonly string[]): string {
    if (words.length < 3)
      throw new InputError("It takes three words or more for one to be the odd one out.", {
        code: "TOO_FEW_WORDS",
        found: words.length,
        expected: 3,
      });
    const { combine, similarity } = this.#geometry;
    const bag = words.map((word) => ({ point: combine([{ point: this.#point(word), sign: 1 }]), count: 1 }));
    const mean = meanOf(bag, this.#geometry);
    const scores = bag.map(({ point }) => similarity(point, mean));
    return words[scores.indexOf(Math.min(...scores))];
  }

  /** The mean of the vectors of a text's words. A string is split as the training text was. Unknown words are skipped. */
  meanVector(text: Text): Vector {
    return new this.#geometry.Values(meanOf(this.#bag(text), this.#geometry));
  }

  /** Word mover's distance: how far the words of one text must travel, on average, to become the other's. */
  moversDistance(a: Text, b: Text): number {
    return moversDistance(this.#bag(a), this.#bag(b), this.#geometry);
  }

  /**
   * How surely `word` is a kind of `ancestor`, from 0 to 1. With edges, it is above 0.5 just if they say so.
   * @example embedding.isA("dog.n.01", "mammal.n.01") > 0.5
   */
  isA(word: string, ancestor: string): number {
    return this.relations.isA(this.rowOf(word), this.rowOf(ancestor));
  }

  /** With edges, all ancestors from the parents up. Without, the ten surest by their is-a score. */
  ancestors(word: string, options: QueryOptions = {}): Neighbor[] {
    return this.#relatives(word, "ancestors", options);
  }

  /** With edges, all descendants from the children down. Without, the ten surest by their is-a score. */
  descendants(word: string, options: QueryOptions = {}): Neighbor[] {
    return this.#relatives(word, "descendants", options);
  }

  /**
   * The nodes of a shortest path along the edges, from `a` to `b`. Empty if none joins them.
   * @example embedding.path("dog", "cat") // ["dog", "mammal", "cat"]
   */
  path(a: string, b: string): string[] {
    const rows = this.relations.requireEdges({ mayBeNetwork: true }).path(this.rowOf(a), this.rowOf(b));
    return rows?.map((row) => this.words[row]) ?? [];
  }

  /** The lowest node that both are a kind of, if there is one. That may be one of the two. */
  commonAncestor(a: string, b: string): string | undefined {
    const row = this.relations.requireEdges().commonAncestor(this.rowOf(a), this.rowOf(b));
    return row === undefined ? undefined : this.words[row];
  }

  /** @internal The nodes that a name may mean, where it is no word as it stands. */
  senses(name: string): string[] {
    return this.#names?.candidates(name).map((row) => this.words[row]) ?? [];
  }

  /** @internal A new embedding that keeps all of this one but the changes. */
  derive(changes: Changes): Embedding {
    return new Embedding(derive(this, changes));
  }

  /** @internal Whether `expand` made the row. */
  isAdded(row: number): boolean {
    return Boolean(this.metadata.provenance?.donors[row]);
  }

  /** @internal The rows that `expand` did not make, unless those are all. */
  ownRows(): number[] | undefined {
    return this.metadata.provenance && [...this.words.keys()].filter((row) => !this.isAdded(row));
  }

  /** @internal The row of a token. In text an alias comes first: する means 為る, though chiVe has a rare する too. */
  rowInText(token: string): number | undefined {
    const word = this.metadata.aliases?.get(token);
    return (word === undefined ? undefined : this.vocabulary.find(word)) ?? this.vocabulary.find(token);
  }

  /** @internal `findPoint` for a token of a text. */
  pointInText(token: string): Vector | undefined {
    const row = this.rowInText(token);
    return row === undefined ? this.findPoint(token) : this.matrix.row(row);
  }

  /** @internal Split as the training text was. */
  tokensOf(text: string): string[] {
    return this.#tokenizer.split(text, (piece) => this.rowInText(piece) !== undefined);
  }

  /** @internal A word as training would have spelt it. */
  respell(word: string): string {
    return this.#tokenizer.spell(word);
  }

  /** @internal The word's row, not a copy; or else the mean of its n-grams, if there are subwords. */
  findPoint(word: string): Vector | undefined {
    const row = this.#find(word);
    if (row !== undefined) return this.matrix.row(row);
    return this.metadata.subwords?.guess(this.respell(word));
  }

  /** @internal Throws `UnknownWordError` if the word has no row. */
  rowOf(word: string): number {
    const row = this.#find(word);
    if (row !== undefined) return row;
    const senses = this.senses(word);
    if (senses.length > 0) throw new UnknownWordError(word, senses, { areSenses: true });
    return this.vocabulary.require(word);
  }

  get #tokenizer(): Tokenizer {
    if (this.metadata.tokenizer) return this.metadata.tokenizer;
    this.#inferredTokenizer ??= Tokenizer.inferred(this.words);
    return this.#inferredTokenizer;
  }

  #find(word: string): number | undefined {
    return (
      this.vocabulary.find(word) ??
      this.rowInText(word) ??
      this.rowInText(this.respell(word)) ??
      this.#names?.find(word)
    );
  }

  get #names(): NodeNames | undefined {
    const { edges, space, objective } = this.metadata;
    if (edges || (space === "poincare" && objective !== "words")) this.#nodeNames ??= new NodeNames(this.words);
    return this.#nodeNames;
  }

  #point(word: string): Vector {
    return this.findPoint(word) ?? this.matrix.row(this.rowOf(word));
  }

  #term(word: string, sign: number): SignedQuery {
    const row = this.#find(word);
    return { vector: this.#point(word), sign, excluded: row === undefined ? [] : [row] };
  }

  #sum(terms: readonly SignedQuery[]): Query {
    const vector = this.#geometry.combine(terms.map(({ vector: point, sign }) => ({ point, sign })));
    return { vector, excluded: terms.flatMap(({ excluded }) => excluded) };
  }

  #query(query: string | ArrayLike<number>): Query {
    if (typeof query === "string") return this.#term(query, 1);
    return { vector: checkVector(query, this.dim, this.space, "The query"), excluded: [] };
  }

  #bag(text: Text): Bag {
    const bag = bagOf(typeof text === "string" ? this.tokensOf(text) : text, (word) => this.pointInText(word));
    if (bag.length === 0)
      throw new InputError(`No word of ${quoted([text].flat().join(" "))} is in the vocabulary.`, {
        code: "UNKNOWN_WORD",
      });
    return bag;
  }

  #named(found: readonly Scored[]): Neighbor[] {
    return found.map(({ row, score }) => ({ word: this.words[row], score, ...(this.isAdded(row) && { added: true }) }));
  }

  #nearest(query: Query, settings: Settings<typeof queryOptions>): Neighbor[] {
    return this.#choose((size) => this.#index.nearest([query], size)[0], query.excluded, settings);
  }

  #choose(
    search: (size: number) => Scored[],
    own: readonly number[],
    { top, among }: Settings<typeof queryOptions>,
  ): Neighbor[] {
    const penalty = penaltyFor(this.metadata.provenance, among, own);
    for (let round = 0; ; round++) {
      const size = roundSize(top, penalty, round);
      const chosen = chooseAmong(search(size), size, top, penalty);
      if (chosen) return this.#named(chosen);
    }
  }

  #relatives(word: string, kind: "ancestors" | "descendants", options: QueryOptions): Neighbor[] {
    const { among } = resolveOptions(queryOptions, options);
    const row = this.rowOf(word);
    if (among === "auto" || among === "all") return this.#named(this.relations.relatives(row, kind, options.top));
    const all = this.#named(this.relations.relatives(row, kind, this.size));
    return all.filter(({ added }) => Boolean(added) === (among === "added")).slice(0, options.top);
  }
}

function checkVector(vector: ArrayLike<number>, dim: number, space: Space, name: string): Vector {
  if (vector.length !== dim)
    throw new InputError(`${name} has ${counted(vector.length, "number")} in place of ${dim}.`, {
      code: "MALFORMED",
      found: vector.length,
      expected: dim,
    });
  const stored = new GEOMETRIES[space].Values(vector);
  const fault = vectorFault(stored, space);
  if (fault) throw new InputError(`${name} ${fault}.`, { code: "MALFORMED" });
  return stored;
}
