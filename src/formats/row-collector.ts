import { isUtf8 } from "node:buffer";
import { Embedding, vectorFault } from "../embedding/embedding.js";
import { GEOMETRIES } from "../embedding/geometry.js";
import { MAX_DIM, RowMatrixBuilder } from "../embedding/matrix.js";
import type { Space } from "../embedding/options.js";
import type { Vector } from "../embedding/vector.js";
import { checkWordCount, Vocabulary } from "../embedding/vocabulary.js";
import { InputError } from "../errors.js";
import { counted, grouped, quoted } from "../wording.js";

export interface ReadContext {
  readonly space?: Space;
  readonly encoding: string;
  readonly onNotice?: (message: string) => void;
}

/** What a file says that it holds. GloVe's files do not say how many rows. */
export interface Shape {
  readonly dim: number;
  readonly rows?: number;
}

export function checkShape(name: string, { dim, rows }: Shape): void {
  if (rows === 0) throw new InputError(`${name} holds no vectors.`);
  checkWordCount(rows ?? 0, `By its header, ${name}`);
  if (dim < 1 || dim > MAX_DIM) {
    throw new InputError(`${name} claims ${counted(dim, "dimension")}, and the range is 1 to ${grouped(MAX_DIM)}.`);
  }
}

export function cutShort(name: string, where: string, promised: number): InputError {
  const rows = `${counted(promised, "row")} that its header promises`;
  return new InputError(`${name} ends ${where} of the ${rows}. The download may be incomplete.`);
}

/** Takes the rows of a word-by-word format, and applies the rules that all such formats share. */
export class RowCollector {
  /** Rows met so far, repeats included. */
  seen = 0;
  /** Where the reader puts the numbers of the next row. */
  readonly row: Vector;
  readonly #space: Space;
  readonly #name: string;
  readonly #shape: Shape;
  readonly #context: ReadContext;
  readonly #decoder: TextDecoder;
  readonly #builder: RowMatrixBuilder;
  readonly #rows = new Map<string, number>();
  readonly #repeated: string[] = [];
  /** The bytes of each word that did not decode, by the spelling that it was given. */
  readonly #undecodable = new Map<string, string>();

  constructor(name: string, shape: Shape, context: ReadContext) {
    checkShape(name, shape);
    this.#name = name;
    this.#shape = shape;
    this.#context = context;
    this.#decoder = new TextDecoder(context.encoding, { ignoreBOM: true });
    this.#space = context.space ?? "euclidean";
    const { Values } = GEOMETRIES[this.#space];
    this.#builder = new RowMatrixBuilder(shape.dim, Values);
    this.row = new Values(shape.dim);
  }

  /** Adds `row` under the word spelt by `bytes`. `unit` and `position` say where it stands in the file. */
  add(bytes: Buffer, unit: "line" | "row", position: number): void {
    const word = this.#decode(bytes);
    const place = () => `${this.#name}, ${unit} ${grouped(position)}`;
    if (++this.seen > (this.#shape.rows ?? Infinity)) {
      throw new InputError(
        `${place()}: the header promises only ${counted(this.seen - 1, "row")}. Correct the header.`,
      );
    }
    const fault = vectorFault(this.row, this.#space);
    if (fault) {
      const advice = this.row.every(Number.isFinite)
        ? "If it is Euclidean, leave out --space."
        : "Its training may have diverged.";
      throw new InputError(`${place()}: the vector of ${quoted(word)} ${fault}. ${advice}`);
    }
    if (this.#rows.has(word)) {
      this.#repeated.push(word);
      return;
    }
    checkWordCount(this.#rows.size + 1, this.#name);
    this.#rows.set(word, this.#rows.size);
    this.#builder.append().set(this.row);
  }

  finish(): Embedding {
    const { rows = this.seen } = this.#shape;
    if (this.seen < rows) throw cutShort(this.#name, `after ${grouped(this.seen)}`, rows);
    const { onNotice } = this.#context;
    if (this.#repeated.length > 0) {
      const repeats = `${counted(this.#repeated.length, "repeated word")}, such as ${quoted(this.#repeated[0])}`;
      onNotice?.(`${this.#name} has ${repeats}. The first vector of each is kept.`);
    }
    const { size } = this.#undecodable;
    if (size > 0) {
      const fault = `${counted(size, "word")} ${size === 1 ? "is" : "are"} not valid ${this.#decoder.encoding.toUpperCase()}`;
      onNotice?.(
        `In ${this.#name}, ${fault}, and \ufffd stands for the bad bytes. If the file has another encoding, give --encoding.`,
      );
    }
    return new Embedding(new Vocabulary([...this.#rows.keys()], undefined, this.#rows), this.#builder.finish(), {
      space: this.#space,
    });
  }

  #decode(bytes: Buffer): string {
    const inUtf8 = this.#decoder.encoding === "utf-8";
    let word = inUtf8 ? bytes.toString() : this.#decoder.decode(bytes);
    if (!word.includes("\ufffd") || (inUtf8 && isUtf8(bytes))) return word;
    // Different bytes can decode alike. A number tells them apart, so that no vector is lost as a repeat.
    const spelling = word;
    const raw = bytes.toString("latin1");
    if (this.#rows.has(word) && this.#undecodable.get(word) !== raw) word = `${spelling}#${this.seen + 1}`;
    this.#undecodable.set(word, raw);
    return word;
  }
}
