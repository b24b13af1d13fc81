// A word and its numbers on each line. word2vec's files have a header line, and GloVe's have none.

import type { Contents } from "../../embedding/metadata.js";
import { type FilePlace, malformed } from "../../errors.js";
import type { Vector } from "../../math/vector.js";
import { chunkTiles } from "../../storage/rows.js";
import { counted, grouped, quoted } from "../../wording.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import type { ReadContext } from "../reading/context.js";
import { RowCollector, type Shape } from "../reading/row-collector.js";
import { formatLines, parseLines } from "./decimals.js";
import { markedNumber, markOf } from "./space-marks.js";
import { NUMBER, splitLine } from "./text-fields.js";

const LINE_FEED = 0x0a;

/** Reads one line, whose last fields are the vector, into `row`. Returns its word, or nothing for an empty line. */
function readLine(line: Buffer, row: Vector, place: FilePlace): Buffer | undefined {
  // With one space before each number and no other, the word is taken whole, tabs and all.
  const [word, ...rest] = line.toString("latin1").trimEnd().split(" ");
  if (word && rest.length === row.length && rest.every((field) => NUMBER.test(field))) {
    row.set(rest.map(Number));
    return line.subarray(0, word.length);
  }
  const { fields, numbers } = splitLine(line.toString("latin1"));
  if (fields.length === 0) return undefined;
  const indent = fields[0].index;
  if (indent > 0 && fields.length === row.length && fields.every(([field]) => NUMBER.test(field))) {
    if (indent === 1) throw malformed(place, "the word is blank. Mend or remove that line.");
    row.set(fields.map(([field]) => Number(field)));
    return line.subarray(0, indent - 1);
  }
  const spelling = (first: number, last = first) =>
    line.subarray(fields[first].index, fields[last].index + fields[last][0].length);
  if (numbers < row.length) {
    const culprit = fields.length - 1 - numbers;
    const cause =
      fields.length > row.length
        ? `${quoted(spelling(culprit).toString())} is not a number`
        : `${quoted(spelling(0).toString())} has ${counted(fields.length - 1, "number")} in place of ${grouped(row.length)}`;
    throw malformed(place, `${cause}. Mend or remove that line.`);
  }
  const wordFields = fields.length - row.length;
  // "route 66" is a word, but a word that ends in a fraction is a row with a number too many.
  if (numbers > row.length && /[.e]/i.test(fields[wordFields - 1][0])) {
    const cause = `${quoted(spelling(0).toString())} has ${counted(numbers, "number")} in place of ${grouped(row.length)}`;
    throw malformed(place, `${cause}. Mend or remove that line.`);
  }
  for (let index = 0; index < row.length; index++) row[index] = Number(fields[wordFields + index][0]);
  return spelling(0, wordFields - 1);
}

/** The rest of a file, in runs of whole lines. */
export async function* lineRuns(reader: ByteReader): AsyncGenerator<Buffer> {
  do {
    const start = reader.at;
    reader.at = Math.max(start, reader.bytes.lastIndexOf(LINE_FEED) + 1);
    yield reader.bytes.subarray(start, reader.at);
  } while (await reader.refill());
  yield Buffer.concat([reader.bytes.subarray(reader.at), Buffer.of(LINE_FEED)]);
}

function* eachLine(text: Buffer) {
  for (let start = 0; start < text.length; start = text.indexOf(LINE_FEED, start) + 1)
    yield { odd: text.subarray(start, text.indexOf(LINE_FEED, start)) };
}

/** Reads the rows from the reader's position, which is at line number `firstLine`. With `labels`, lines have no words. */
export async function readTextRows(
  reader: ByteReader,
  shape: Shape,
  firstLine: number,
  context: ReadContext,
  labels?: readonly string[],
): Promise<Contents> {
  const rows = new RowCollector(reader.name, shape, context);
  const row = new rows.Values(shape.dim);
  let line = firstLine;
  for await (const text of lineRuns(reader)) {
    // The kernel reads float32 only.
    for (const part of row instanceof Float32Array ? parseLines(text, shape.dim, !labels) : eachLine(text)) {
      if (rows.isFull) return rows.finish();
      if ("odd" in part) {
        const isLabelled = labels && /\S/.test(part.odd.toString("latin1"));
        const word = readLine(isLabelled ? Buffer.concat([Buffer.from("vector "), part.odd]) : part.odd, row, {
          path: reader.name,
          line,
        });
        if (word) rows.take([labels?.[rows.seen] ?? rows.decoder.decode(word, rows.seen)], row, line);
        line++;
      } else {
        const count = part.values.length / shape.dim;
        rows.take(
          labels?.slice(rows.seen, rows.seen + count) ?? rows.decoder.decodeAll(part.words, LINE_FEED, rows.seen),
          part.values,
          line,
        );
        line += count;
      }
    }
  }
  return rows.finish();
}

const allDigits = (value: number) => (Object.is(value, -0) ? "-0" : String(value));

/** A line for each row, after its word if there are words. Hyperbolic points are float64, and get all their digits. */
export function* writeLines({ matrix, metadata }: Contents, words: readonly string[] | undefined, separator: string) {
  const { dim } = matrix;
  for (const { first, values } of chunkTiles(matrix)) {
    const length = values.length / dim;
    const batch = words?.slice(first, first + length);
    const line = (_: unknown, row: number) => {
      const numbers = Array.from(values.subarray(row * dim, (row + 1) * dim), allDigits);
      if (first + row === 0) numbers[0] = markedNumber(values[0], markOf(metadata));
      return `${[batch?.[row] ?? [], numbers].flat().join(separator)}\n`;
    };
    yield values instanceof Float32Array
      ? formatLines(values, dim, batch, separator)
      : Buffer.from(Array.from({ length }, line).join(""));
  }
}

export function* writeText(contents: Contents, header: boolean): Generator<Uint8Array> {
  const [{ words }, { matrix }] = [contents.vocabulary, contents];
  if (header) yield Buffer.from(`${words.length} ${matrix.dim}\n`);
  yield* writeLines(contents, words, " ");
}
