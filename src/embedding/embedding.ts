import { InputError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { counted, quoted } from "../wording.js";
import { parseExpression, type Term } from "./expression.js";
import { type RowMatrix, RowMatrixBuilder } from "./matrix.js";
import { type QueryOptions, queryOptions } from "./options.js";
import { nearestByCosine, type Query } from "./search.js";
import { addScaled, cosine, length } from "./vector.js";
import { Vocabulary } from "./vocabulary.js";

export interface Neighbor {
  word: string;
  score: number;
}

/** Words and their vectors. An embedding never changes: operations return a new one. */
export class Embedding {
  readonly space = "euclidean";
  /** @internal */
  readonly vocabulary: Vocabulary;
  /** @internal */
  readonly matrix: RowMatrix;

  /** @internal */
  constructor(vocabulary: Vocabulary, matrix: RowMatrix) {
    this.vocabulary = vocabulary;
    this.matrix = matrix;
  }

  /**
   * An embedding of vectors that you already have.
   * @example Embedding.from([["cat", [1, 0]], ["dog", [0.9, 0.1]]])
   */
  static from(entries: Iterable<readonly [string, ArrayLike<number>]>): Embedding {
    const rows = new Map<string, number>();
    let builder: RowMatrixBuilder | undefined;
    for (const [word, vector] of entries) {
      if (rows.has(word)) throw new InputError(`${quoted(word)} is given twice.`);
      rows.set(word, rows.size);
      builder ??= new RowMatrixBuilder(vector.length || 1);
      const row = builder.append();
      row.set(checkVector(vector, row.length, `The vector of ${quoted(word)}`));
    }
    if (!builder) throw new InputError("An embedding needs at least one word.");
    return new Embedding(new Vocabulary([...rows.keys()], undefined, rows), builder.finish());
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
    return this.vocabulary.find(word) !== undefined;
  }

  /** A copy of the word's vector. */
  vector(word: string): Float32Array {
    return this.#row(word).slice();
  }

  /** How often the word stood in the training corpus, where that is known. */
  count(word: string): number | undefined {
    const row = this.vocabulary.require(word);
    return this.vocabulary.counts?.[row] || undefined;
  }

  /** The cosine of two words. */
  similarity(a: string, b: string): number {
    return cosine(this.#row(a), this.#row(b));
  }

  /**
   * The words nearest to a word or a vector, the nearest first.
   * @example embedding.similar("paris", { top: 5 })
   */
  similar(query: string | ArrayLike<number>, options: QueryOptions = {}): Neighbor[] {
    if (typeof query === "string") return this.#neighbors(this.#sum([{ word: query, sign: 1 }]), options);
    return this.#neighbors({ vector: checkVector(query, this.dim, "The query"), excluded: [] }, options);
  }

  /**
   * The words nearest to a sum of unit vectors (3CosAdd), less the words of the expression.
   * @example embedding.analogy("king - man + woman")
   */
  analogy(expression: string, options: QueryOptions = {}): Neighbor[] {
    return this.#neighbors(this.#sum(parseExpression(expression, (word) => this.has(word))), options);
  }

  #row(word: string): Float32Array {
    return this.matrix.row(this.vocabulary.require(word));
  }

  #sum(terms: readonly Term[]): Query {
    return sumOfRows(
      this.matrix,
      terms.map(({ word, sign }) => [this.vocabulary.require(word), sign]),
    );
  }

  #neighbors(query: Query, options: QueryOptions): Neighbor[] {
    const { top } = resolveOptions(queryOptions, options);
    return nearestByCosine(this.matrix, [query], top)[0].map(({ row, score }) => ({ word: this.words[row], score }));
  }
}

/** The query for a signed sum of rows, each taken at unit length. */
export function sumOfRows(matrix: RowMatrix, terms: readonly (readonly [row: number, sign: number])[]): Query {
  const vector = new Float64Array(matrix.dim);
  for (const [row, sign] of terms) addScaled(vector, matrix.row(row), sign / (length(matrix.row(row)) || 1));
  return { vector, excluded: terms.map(([row]) => row) };
}

function checkVector(vector: ArrayLike<number>, dim: number, name: string): ArrayLike<number> {
  if (vector.length !== dim)
    throw new InputError(`${name} has ${counted(vector.length, "number")} in place of ${dim}.`);
  if (!Float32Array.from(vector).every(Number.isFinite)) throw new InputError(`${name} holds NaN or an infinity.`);
  return vector;
}
