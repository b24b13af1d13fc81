// After the header line, each row is a word, a space and little-endian float32s. Some writers add a line end.

import type { Contents } from "../../embedding/metadata.js";
import { isUtf8 } from "../../runtime/node/platform.js";
import { bytesOf } from "../../runtime/scratch.js";
import { chunkTiles } from "../../storage/rows.js";
import { grouped } from "../../wording.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import type { ReadContext } from "../reading/context.js";
import { cutShort, RowCollector, type Shape } from "../reading/row-collector.js";
import { markedHeader, markOf } from "./space-marks.js";

const [SPACE, LINE_FEED] = Buffer.from(" \n");

const LONGEST_PHRASE = 1000;

/** Whether the first numbers at `start` have the sizes that an embedding's have. Text and shifted bytes do not. */
function looksLikeVector(bytes: Buffer, start: number, length: number): boolean {
  for (let at = start; at < start + length; at += 4) {
    const size = Math.abs(bytes.readFloatLE(at));
    if (size !== 0 && !(size > 1e-15 && size < 1e8)) return false;
  }
  return true;
}

/** gensim writes words with spaces in them. So where text goes on after `space`, a later one may end the word. */
function findWordEnd(bytes: Buffer, space: number, rowBytes: number, hasLineEnds: boolean): number {
  const last = Math.min(space + LONGEST_PHRASE, bytes.length - rowBytes - 1);
  for (let at = space + 1; at <= last && bytes[at] >= SPACE; at++) {
    if (bytes[at] !== SPACE) continue;
    const losesLineEnd =
      hasLineEnds && bytes[space + 1 + rowBytes] === LINE_FEED && bytes[at + 1 + rowBytes] !== LINE_FEED;
    if (looksLikeVector(bytes, space + 1, Math.min(rowBytes, 64 + 4 * Math.ceil((at - space) / 4)))) break;
    if (looksLikeVector(bytes, at + 1, Math.min(rowBytes, 256)) && !losesLineEnd && isUtf8(bytes.subarray(space, at)))
      return at;
  }
  return space;
}

/** Reads the rows that follow the header. */
export async function readBinaryRows(
  reader: ByteReader,
  shape: Required<Shape>,
  context: ReadContext,
): Promise<Contents> {
  const rows = new RowCollector(reader.name, shape, context);
  const rowBytes = 4 * shape.dim;
  let [words, numbers] = [Buffer.alloc(0), Buffer.alloc(0)];
  let lineEnds = 0;
  for (let isLast = false; ; isLast = !(await reader.refill())) {
    const { bytes } = reader;
    if (numbers.length < bytes.length)
      [words, numbers] = [Buffer.alloc(bytes.length + rowBytes), Buffer.alloc(bytes.length + rowBytes)];
    let [wordsEnd, numbersEnd] = [0, 0];
    const phrases: [place: number, word: Buffer][] = [];
    for (;;) {
      for (; bytes[reader.at] === LINE_FEED; reader.at++) lineEnds++;
      let space = reader.at;
      while (space < bytes.length && bytes[space] !== SPACE) space++;
      if (space + 1 + rowBytes + (isLast ? 0 : LONGEST_PHRASE + 1) > bytes.length) break;
      const end = findWordEnd(bytes, space, rowBytes, 2 * lineEnds >= rows.seen + numbersEnd / rowBytes);
      if (end > space) phrases.push([numbersEnd / rowBytes, bytes.subarray(reader.at, end)]);
      for (let at = end > space ? end : reader.at; at <= end; at++) words[wordsEnd++] = bytes[at];
      reader.at = end + 1 + rowBytes;
      numbersEnd += bytes.copy(numbers, numbersEnd, end + 1, reader.at);
    }
    const decoded = rows.decoder.decodeAll(words.subarray(0, wordsEnd), SPACE, rows.seen);
    for (const [place, word] of phrases) decoded[place] = rows.decoder.decode(word, rows.seen + place);
    rows.take(decoded, new Float32Array(numbers.buffer, 0, numbersEnd / 4));
    if (rows.isFull || isLast) break;
  }
  if (!rows.isFull && reader.available > 0 && rows.seen < shape.rows)
    throw cutShort(reader.name, `in row ${grouped(rows.seen + 1)}`, shape.rows);
  return rows.finish();
}

export function* writeBinary({ vocabulary: { words }, matrix, metadata }: Contents): Generator<Uint8Array> {
  const { dim } = matrix;
  const rowBytes = 4 * dim;
  yield Buffer.from(`${markedHeader(words.length, dim, markOf(metadata))}\n`);
  for (const { first, values } of chunkTiles(matrix)) {
    const numbers = bytesOf(values instanceof Float32Array ? values : new Float32Array(values));
    const batch = words.slice(first, first + numbers.length / rowBytes);
    const bytes = Buffer.allocUnsafe(batch.reduce((size, word) => size + 3 * word.length + 2, numbers.length));
    let at = 0;
    for (let row = 0; row < batch.length; row++) {
      at += bytes.write(batch[row], at);
      bytes[at++] = SPACE;
      at += numbers.copy(bytes, at, row * rowBytes, (row + 1) * rowBytes);
      bytes[at++] = LINE_FEED;
    }
    yield bytes.subarray(0, at);
  }
}
