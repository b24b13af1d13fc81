// A word and its numbers on each line. word2vec's files have a header line, and GloVe's have none.
// Only space and tab separate fields: U+00A0 and U+3000 are words in published files.
import type { Embedding } from "../embedding/embedding.js";
import type { Vector } from "../embedding/vector.js";
import { InputError } from "../errors.js";
import { counted, grouped, quoted } from "../wording.js";
import type { ByteReader } from "./byte-reader.js";
import { MAX_NUMBER_BYTES, readDecimal, writeFloat32, writeFloat64 } from "./decimal.js";
import { type ReadContext, RowCollector, type Shape } from "./row-collector.js";
import { writeWordRows } from "./word-rows.js";

const [SPACE, TAB, LINE_FEED, RETURN] = Buffer.from(" \t\n\r");
const NUMBER = /^[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan(?:\(ind\))?|inf(?:inity)?)$/i;

/** The fields of a line, and how many at its end are numbers. The first field is always the word, or part of it. */
function splitLine(line: string): { fields: RegExpExecArray[]; numbers: number } {
  const fields = [...line.matchAll(/^\t+(?= )|[^ \t\r]+/g)];
  return {
    fields,
    numbers:
      fields.length -
      1 -
      Math.max(
        0,
        fields.findLastIndex(([field]) => !NUMBER.test(field)),
      ),
  };
}

export function countNumbers(line: string): number {
  return splitLine(line).numbers;
}

/** Reads an ordinary line into `row`. Returns where its word ends, or -1 if the line is not ordinary. */
function readPlainLine(bytes: Buffer, start: number, end: number, row: Vector): number {
  if (bytes[start] === SPACE) return -1;
  let at = start + 1;
  while (at < end && bytes[at] !== SPACE) at++;
  const wordEnd = at;
  for (let index = 0; index < row.length; index++) {
    if (bytes[at] !== SPACE) return -1;
    at = readDecimal(bytes, at + 1, row, index);
    if (at < 0) return -1;
  }
  while (bytes[at] === SPACE || bytes[at] === TAB || bytes[at] === RETURN) at++;
  return at === end ? wordEnd : -1;
}

/** Reads any other line, whose last fields are the vector. Returns its word, or nothing for an empty line. */
function readOddLine(line: Buffer, row: Vector, place: string): Buffer | undefined {
  const { fields, numbers } = splitLine(line.toString("latin1"));
  if (fields.length === 0) return undefined;
  const spelling = (first: number, last = first) =>
    line.subarray(fields[first].index, fields[last].index + fields[last][0].length);
  if (numbers < row.length) {
    const culprit = fields.length - 1 - numbers;
    const cause =
      fields.length > row.length
        ? `${quoted(spelling(culprit).toString())} is not a number`
        : `${quoted(spelling(0).toString())} has ${counted(fields.length - 1, "number")} in place of ${grouped(row.length)}`;
    throw new InputError(`${place}: ${cause}. Mend or remove that line.`);
  }
  const wordFields = fields.length - row.length;
  // "route 66" is a word, but a word that ends in a fraction is a row with a number too many.
  if (numbers > row.length && /[.e]/i.test(fields[wordFields - 1][0])) {
    const cause = `${quoted(spelling(0).toString())} has ${counted(numbers, "number")} in place of ${grouped(row.length)}`;
    throw new InputError(`${place}: ${cause}. Mend or remove that line.`);
  }
  for (let index = 0; index < row.length; index++) row[index] = Number(fields[wordFields + index][0]);
  return spelling(0, wordFields - 1);
}

/** Reads the rows from the reader's position, which is at line number `firstLine`. */
export async function readTextRows(
  reader: ByteReader,
  shape: Shape,
  firstLine: number,
  context: ReadContext,
): Promise<Embedding> {
  const rows = new RowCollector(reader.name, shape, context);
  let line = firstLine;
  const readLines = (bytes: Buffer, from: number): number => {
    let start = from;
    for (let end = bytes.indexOf(LINE_FEED, start); end >= 0; start = end + 1, end = bytes.indexOf(LINE_FEED, start)) {
      const wordEnd = start < end ? readPlainLine(bytes, start, end, rows.row) : -1;
      const word =
        wordEnd >= 0
          ? bytes.subarray(start, wordEnd)
          : readOddLine(bytes.subarray(start, end), rows.row, `${reader.name}, line ${grouped(line)}`);
      if (word) rows.add(word, "line", line);
      line++;
    }
    return start;
  };
  do reader.at = readLines(reader.bytes, reader.at);
  while (await reader.more());
  readLines(Buffer.concat([reader.bytes.subarray(reader.at), Buffer.of(LINE_FEED)]), 0);
  return rows.finish();
}

export function writeText(embedding: Embedding, header: boolean): Iterable<Uint8Array> {
  const writeNumber = embedding.space === "poincare" ? writeFloat64 : writeFloat32;
  return writeWordRows(embedding, {
    header,
    maxNumberBytes: MAX_NUMBER_BYTES + 1,
    writeNumbers(row, bytes, start) {
      let at = start;
      for (let index = 0; index < row.length; index++) {
        bytes[at] = SPACE;
        at = writeNumber(row[index], bytes, at + 1);
      }
      return at;
    },
  });
}
