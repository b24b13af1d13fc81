import { renumbered } from "../../embedding/derive.js";
import { GEOMETRIES, vectorFault } from "../../embedding/geometry.js";
import type { Contents, Metadata } from "../../embedding/metadata.js";
import type { Space } from "../../embedding/options.js";
import { checkWordCount, Vocabulary } from "../../embedding/vocabulary.js";
import { WordIndex } from "../../embedding/word-index.js";
import { type FilePlace, InputError, malformed } from "../../errors.js";
import { firstNonFinite } from "../../math/products.js";
import { dot, type Vector, type VectorType } from "../../math/vector.js";
import { copyBytes } from "../../runtime/node/platform.js";
import { DenseRowsBuilder } from "../../storage/dense-rows.js";
import { chunkTiles, MAX_DIM, type RowStore, type Rows } from "../../storage/rows.js";
import { counted, grouped, quoted } from "../../wording.js";
import type { ReadContext } from "./context.js";
import { WordDecoder } from "./word-decoder.js";

/** Read at a time, so that they are checked while still in the cache. */
const STRETCH_VALUES = 2 ** 21;

/** A squared norm below 1, with room for the rounding to float32. */
const INSIDE_BALL = 1 + 1e-6;

/** What a file says that it holds. GloVe's files do not say how many rows. */
export interface Shape {
  readonly dim: number;
  readonly rows?: number;
}

export function checkShape(name: string, { dim, rows }: Shape): void {
  if (rows === 0) throw new InputError(`${name} holds no vectors.`, { code: "EMPTY_INPUT", path: name });
  checkWordCount(rows ?? 0, `By its header, ${name}`);
  if (dim < 1 || dim > MAX_DIM) {
    throw new InputError(`${name} claims ${counted(dim, "dimension")}, and the range is 1 to ${grouped(MAX_DIM)}.`, {
      code: "OVER_LIMIT",
      path: name,
      limit: MAX_DIM,
      found: dim,
    });
  }
}

export function cutShort(name: string, where: string, promised: number): InputError {
  const rows = `${counted(promised, "row")} that its header promises`;
  return new InputError(`${name} ends ${where} of the ${rows}. The download may be incomplete.`, {
    code: "DAMAGED_FILE",
    path: name,
    expected: promised,
  });
}

/** Takes the rows of a file, and applies the rules that all formats share: repeats, selection and sound numbers. */
export class RowCollector {
  /** Rows met so far, kept or not. */
  seen = 0;
  readonly Values: VectorType;
  readonly decoder: WordDecoder;
  /** The file's number of each kept row. */
  readonly kept: number[] = [];
  readonly #name: string;
  readonly #shape: Shape;
  readonly #context: ReadContext;
  readonly #space: Space;
  readonly #store: RowStore;
  readonly #words: string[] = [];
  readonly #index?: WordIndex;
  /** The least and the greatest squared norm, for as long as the rows may be points of the ball. */
  #squares?: { least: number; most: number };
  readonly #repeats = { count: 0, example: "" };

  /** A native file has no repeats. `certainRows` are those that it has shown, by its size, will be stored. */
  constructor(name: string, shape: Shape, context: ReadContext, { isNative = false, certainRows = 0 } = {}) {
    checkShape(name, shape);
    this.#name = name;
    if (context.mayBeHyperbolic) this.#squares = { least: Infinity, most: 0 };
    this.#shape = shape;
    this.#context = context;
    this.#space = context.space ?? "euclidean";
    this.Values = GEOMETRIES[this.#space].Values;
    this.decoder = new WordDecoder(context.encoding);
    this.#store = context.store?.(shape.dim, this.Values) ?? new DenseRowsBuilder(shape.dim, this.Values, certainRows);
    this.#index = isNative ? undefined : new WordIndex(this.#words);
  }

  /** Whether the limit is reached, so that the rest of the file need not be read. */
  get isFull(): boolean {
    return this.seen >= (this.#context.limit ?? Infinity);
  }

  /** Takes the next rows. In a text file, `line` is where the first stands. */
  take(words: readonly string[], values: Vector, line?: number): void {
    const { dim, rows = Infinity } = this.#shape;
    const first = this.seen;
    const place = (index: number) => ({
      path: this.#name,
      ...(line === undefined ? { row: first + index + 1 } : { line: line + index }),
    });
    const count = Math.min(words.length, (this.#context.limit ?? Infinity) - first);
    // GloVe adds a last row that its header does not count.
    if (first + count > rows + Number(words[rows - first] === "<unk>" && line !== undefined))
      throw malformed(
        place(Math.max(0, rows - first)),
        `the header promises only ${counted(rows, "row")}. Correct the header.`,
      );
    this.#check(values.subarray(0, count * dim), (index) => [place(index), words[index]]);
    for (const [start, end] of this.#admit(words, count)) {
      for (let row = start; row < end; ) {
        const target = this.#store.append(end - row);
        copyValues(values.subarray(row * dim, row * dim + target.length), target);
        row += target.length / dim;
      }
    }
  }

  /**
   * Takes all rows of a file that lists its words apart. `fill` reads the rows from `first` into `target`, and returns
   * how many numbers it got. It is called for rising rows, and not for those that are left out.
   */
  async takeAll(words: readonly string[], fill: (target: Vector, first: number) => Promise<number>): Promise<void> {
    const { dim } = this.#shape;
    for (const [start, end] of this.select(words)) {
      for (let row = start; row < end; ) {
        const target = this.#store.append(Math.min(end - row, Math.ceil(STRETCH_VALUES / dim)));
        const filled = await fill(target, row);
        if (filled < target.length)
          throw cutShort(this.#name, `after ${grouped(row + Math.floor(filled / dim))}`, words.length);
        this.#check(target, (index) => [{ path: this.#name, row: row + index + 1 }, words[row + index]]);
        row += target.length / dim;
      }
    }
  }

  /** Decides on all words of a file, and returns the runs of rows that are kept. */
  select(words: readonly string[]): [start: number, end: number][] {
    return this.#admit(words, Math.min(words.length, this.#context.limit ?? Infinity));
  }

  /** `counts` and `metadata` are for all rows of the file. `stored` is for a reader that has kept the rows itself. */
  finish(counts?: Float64Array, metadata: Omit<Metadata, "space"> = {}, stored?: Rows): Contents {
    const { rows = this.seen } = this.#shape;
    if (this.seen < rows && !this.isFull) throw cutShort(this.#name, `after ${grouped(this.seen)}`, rows);
    if (this.kept.length === 0)
      throw new InputError(`${this.#name} has none of the words that were asked for.`, {
        code: "UNKNOWN_WORD",
        path: this.#name,
      });
    const { count, example } = this.#repeats;
    const repeats = `${this.#name} has ${counted(count, "repeated word")}, such as ${quoted(example)}. The first vector of each is kept.`;
    for (const notice of [count > 0 && repeats, this.decoder.notice(this.#name), this.#spaceNotice()])
      if (notice) this.#context.onNotice?.(notice);
    for (const { first, values } of stored ? chunkTiles(stored) : [])
      this.#check(values, (index) => [
        { path: this.#name, row: this.kept[first + index] + 1 },
        this.#words[first + index],
      ]);
    const all = { objective: this.#context.objective, ...metadata, space: this.#space };
    const isWhole = this.kept.length === rows;
    const keptCounts = counts && !isWhole ? Float64Array.from(this.kept, (row) => counts[row]) : counts;
    return {
      vocabulary: new Vocabulary(this.#words, keptCounts, this.#index),
      matrix: stored ?? this.#store.finish(),
      metadata: isWhole ? all : renumbered(all, this.kept),
    };
  }

  /** Decides on the first `count` words, and returns the runs of those that are kept. */
  #admit(words: readonly string[], count: number): [start: number, end: number][] {
    const runs: [number, number][] = [];
    for (let index = 0; index < count; index++) {
      const word = words[index];
      if (this.#context.wanted?.has(word) === false) continue;
      if (this.#index?.add(word, this.#words.length) === false) {
        if (this.#repeats.count++ === 0) this.#repeats.example = word;
        continue;
      }
      this.#words.push(word);
      this.kept.push(this.seen + index);
      const last = runs[runs.length - 1];
      if (last?.[1] === index) last[1]++;
      else runs.push([index, index + 1]);
    }
    this.seen += count;
    checkWordCount(this.#words.length, this.#name);
    return runs;
  }

  #measure(values: Vector): void {
    const squares = this.#squares;
    for (let at = 0; squares && squares.most < INSIDE_BALL && at < values.length; at += this.#shape.dim) {
      const row = values.subarray(at, at + this.#shape.dim);
      squares.least = Math.min(squares.least, dot(row, row));
      squares.most = Math.max(squares.most, dot(row, row));
    }
  }

  /** Unit vectors lie in the ball too, but all on its edge. */
  #spaceNotice(): string | undefined {
    if (!this.#squares || this.#squares.most >= INSIDE_BALL || this.#squares.least > 0.98) return undefined;
    return `${this.#name} is read as Euclidean, though it holds float64 points that all lie in the unit ball. If they are hyperbolic, give \`space: "poincare"\`.`;
  }

  #check(values: Vector, describe: (index: number) => [place: FilePlace, word: string]): void {
    const { dim } = this.#shape;
    this.#measure(values);
    // Any finite vector is a Euclidean one, so those are not looked at one by one.
    const suspect = this.#space === "euclidean" ? firstNonFinite(values) : 0;
    for (let index = Math.floor(suspect / dim); index >= 0 && index * dim < values.length; index++) {
      const row = values.subarray(index * dim, (index + 1) * dim);
      const fault = vectorFault(row, this.#space);
      if (!fault) continue;
      const [place, word] = describe(index);
      const advice = row.every(Number.isFinite)
        ? 'If it is Euclidean, give `space: "euclidean"`.'
        : "Its training may have diverged.";
      throw malformed(place, `the vector of ${quoted(word)} ${fault}. ${advice}`, { word });
    }
  }
}

function copyValues(source: Vector, target: Vector): void {
  if (source.BYTES_PER_ELEMENT === target.BYTES_PER_ELEMENT) copyBytes(source, target);
  else target.set(source);
}
