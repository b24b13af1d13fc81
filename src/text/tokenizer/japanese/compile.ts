// Compiles the sources of a MeCab dictionary into the files that mecab-dict-index writes.
import { InputError, malformed } from "../../../errors.js";
import { addEntries } from "./entries.js";
import type { MatrixShape } from "./lexicon.js";
import { LexiconBuilder } from "./lexicon-builder.js";

export const CODE_POINTS = 0xffff;
export const CLASS_NAME_BYTES = 32;
const [LINE_FEED, SPACE, MINUS, ZERO] = Buffer.from("\n -0");
const MOST_MATRIX_BYTES = 2 ** 31;

/** Takes matrix.def in pieces: the two sizes, and then a right id, a left id and a cost on each line. */
export class MatrixBuilder {
  #matrix?: Int16Array;
  #rest: Uint8Array = new Uint8Array();
  #line = 1;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  add(piece: Uint8Array): void {
    const [first, last] = [piece.indexOf(LINE_FEED) + 1, piece.lastIndexOf(LINE_FEED) + 1];
    const joined = Buffer.concat([this.#rest, piece.subarray(0, first || piece.length)]);
    if (joined.length > 2 ** 12) this.#refuse();
    this.#rest = first > 0 ? piece.subarray(last) : joined;
    if (first > 0) for (const lines of [joined, piece.subarray(first, last)]) this.#addLines(lines);
  }

  /** The bytes of matrix.bin. */
  finish(): { bytes: Buffer; shape: MatrixShape } {
    this.add(Buffer.of(LINE_FEED));
    const { buffer } = this.#matrix ?? this.#refuse();
    const [rightIds, leftIds] = new Uint16Array(buffer, 0, 2);
    return { bytes: Buffer.from(buffer), shape: [rightIds, leftIds] };
  }

  #addLines(bytes: Uint8Array): void {
    const numbers = new Int32Array(4);
    let matrix = this.#matrix;
    let [rightIds, leftIds] = matrix ? new Uint16Array(matrix.buffer, 0, 2) : [0, 0];
    for (let at = 0, count = 0; at < bytes.length; ) {
      const byte = bytes[at++];
      if (byte > SPACE) {
        let value = byte === MINUS ? 0 : byte - ZERO;
        if (value < 0 || value > 9 || count === 3) this.#refuse();
        for (let digit = bytes[at] - ZERO; digit >= 0 && digit <= 9; digit = bytes[++at] - ZERO)
          value = (10 * value + digit) | 0;
        numbers[count++] = byte === MINUS ? -value : value;
      } else if (byte === LINE_FEED) {
        if (matrix && count === 3 && numbers[0] >>> 0 < rightIds && numbers[1] >>> 0 < leftIds)
          matrix[2 + numbers[0] + rightIds * numbers[1]] = numbers[2];
        else if (
          !matrix &&
          count === 2 &&
          Math.min(numbers[0], numbers[1]) > 0 &&
          Math.max(numbers[0], numbers[1]) < 2 ** 16 &&
          2 * numbers[0] * numbers[1] < MOST_MATRIX_BYTES
        ) {
          [rightIds, leftIds] = numbers;
          matrix = new Int16Array(2 + rightIds * leftIds);
          matrix.set([rightIds, leftIds]);
          this.#matrix = matrix;
        } else if (count > 0) this.#refuse();
        count = 0;
        this.#line++;
      }
    }
  }

  #refuse(): never {
    const wanted = this.#matrix
      ? "two ids within the sizes of the first line, and a cost"
      : "the two sizes of a matrix of up to 2 GB";
    throw malformed({ path: this.#path, line: this.#line }, `this is not ${wanted}.`);
  }
}

/** char.def: lines that define a class, and lines that give code points their classes, the main one first. */
export function compileCharacters(text: string): Buffer {
  const lines = text
    .split("\n")
    .map((line) => line.replace(/#.*/, "").trim().split(/\s+/))
    .filter(([first]) => first);
  const classes = lines.filter(([first]) => !first.startsWith("0x"));
  const infoOf = (names: string[]) => {
    const numbers = names.map((name) => classes.findIndex(([known]) => known === name));
    if (numbers.includes(-1))
      throw new InputError(`char.def uses a class that it does not define, among ${names.join(", ")}.`, {
        code: "MALFORMED",
        path: "char.def",
      });
    const [, alwaysGuesses, groups, longest] = classes[numbers[0]].map(Number);
    return numbers.reduce(
      (bits, number) => bits | (1 << number),
      (numbers[0] << 18) | (longest << 26) | (groups << 30) | (alwaysGuesses << 31),
    );
  };
  const infos = new Int32Array(CODE_POINTS).fill(infoOf(["DEFAULT"]));
  for (const [range, ...names] of lines.filter(([first]) => first.startsWith("0x"))) {
    const [low, high = low] = range.split("..").map(Number);
    infos.fill(infoOf(names), low, high + 1);
  }
  const names = Buffer.from(classes.map(([name]) => name.padEnd(CLASS_NAME_BYTES, "\0")).join(""));
  return Buffer.concat([new Uint8Array(Uint32Array.of(classes.length).buffer), names, new Uint8Array(infos.buffer)]);
}

/** For sources that fit into memory. `read` gives the text of each by its name. Returns the compiled files by theirs. */
export function compileSources(csvNames: readonly string[], read: (name: string) => string): Record<string, Buffer> {
  const matrix = new MatrixBuilder("matrix.def");
  matrix.add(Buffer.from(read("matrix.def")));
  const { bytes, shape } = matrix.finish();
  const compile = (names: readonly string[]) => {
    const lexicon = new LexiconBuilder(shape);
    for (const path of names) addEntries(lexicon, read(path), { path });
    return Buffer.concat([...lexicon.file({ isUser: false })]);
  };
  return {
    "matrix.bin": bytes,
    "char.bin": compileCharacters(read("char.def")),
    "unk.dic": compile(["unk.def"]),
    "sys.dic": compile(csvNames),
  };
}
