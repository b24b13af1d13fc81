// float32 to and from decimal text. See kernels/decimal.
import { Scratch } from "../../runtime/scratch.js";

interface DecimalKernel {
  lineCount: WebAssembly.Global;
  wordsEnd: WebAssembly.Global;
  readLines(start: number, end: number, dim: number, hasWords: boolean, rows: number, words: number): number;
  writeNumbers(values: number, count: number, separator: number, at: number): number;
}

/** Ordinary lines, with a line feed after each word, or the text of one other line. Valid until the next is taken. */
export type ParsedLines = { words: Buffer; values: Float32Array } | { odd: Buffer };

const LINE_FEED = 0x0a;
const MOST_NUMBER_BYTES = 16;

let shared: Scratch<DecimalKernel> | undefined;

function decimal(): Scratch<DecimalKernel> {
  shared ??= new Scratch("decimal");
  return shared;
}

/** Parses text that ends in a line feed, and has `dim` numbers on each line. */
export function* parseLines(text: Buffer, dim: number, hasWords: boolean): Generator<ParsedLines> {
  const scratch = decimal();
  // A number takes two bytes or more.
  const at = scratch.reserve({ text: text.length + 32, words: text.length, rows: 2 * text.length + 4 * dim });
  const { kernel } = scratch;
  const end = at.text + text.length;
  scratch.put(text, at.text);
  for (let start = at.text; start < end; ) {
    start = kernel.readLines(start, end, dim, hasWords, at.rows, at.words);
    const values = scratch.floats(at.rows, kernel.lineCount.value * dim);
    if (values.length > 0) yield { words: scratch.bytes.subarray(at.words, kernel.wordsEnd.value), values };
    if (start === end) return;
    const lineEnd = text.indexOf(LINE_FEED, start - at.text);
    yield { odd: text.subarray(start - at.text, lineEnd) };
    start = at.text + lineEnd + 1;
  }
}

/** A line for each row: its word if there are words, and its numbers in the shortest form that reads back. */
export function formatLines(
  values: Float32Array,
  dim: number,
  words: readonly string[] | undefined,
  separator: string,
) {
  const scratch = decimal();
  const count = values.length / dim;
  const wordBytes = words?.reduce((sum, word) => sum + 3 * word.length, 0) ?? 0;
  const at = scratch.reserve({
    values: values.byteLength,
    text: wordBytes + count + MOST_NUMBER_BYTES * (values.length + 2),
  });
  const { bytes, kernel } = scratch;
  scratch.put(values, at.values);
  let end = words ? at.text : at.text + 1;
  for (let row = 0; row < count; row++) {
    // With no word, the first separator falls on the line feed before, which is then put back.
    const start = words ? end + bytes.write(words[row], end) : end - 1;
    end = kernel.writeNumbers(at.values + 4 * row * dim, dim, separator.charCodeAt(0), start);
    if (!words) bytes[start] = LINE_FEED;
    bytes[end++] = LINE_FEED;
  }
  return Buffer.from(bytes.subarray(words ? at.text : at.text + 1, end));
}
