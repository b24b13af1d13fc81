// After the header line, each row is a word, a space and little-endian float32s. Some writers add a line end.

import type { Contents } from "../../embedding/metadata.js";
import { bytesOf } from "../../runtime/scratch.js";
import { chunkTiles } from "../../storage/rows.js";
import { grouped } from "../../wording.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import type { ReadContext } from "../reading/context.js";
import { cutShort, RowCollector, type Shape } from "../reading/row-collector.js";
import { markedHeader } from "./space-marks.js";

const [SPACE, LINE_FEED] = Buffer.from(" \n");

/** Reads the rows that follow the header. */
export async function readBinaryRows(
  reader: ByteReader,
  shape: Required<Shape>,
  context: ReadContext,
): Promise<Contents> {
  const rows = new RowCollector(reader.name, shape, context);
  const rowBytes = 4 * shape.dim;
  let [words, numbers] = [Buffer.alloc(0), Buffer.alloc(0)];
  do {
    const { bytes } = reader;
    if (numbers.length < bytes.length)
      [words, numbers] = [Buffer.alloc(bytes.length + rowBytes), Buffer.alloc(bytes.length + rowBytes)];
    let [wordsEnd, numbersEnd] = [0, 0];
    for (;;) {
      while (bytes[reader.at] === LINE_FEED) reader.at++;
      let space = reader.at;
      while (space < bytes.length && bytes[space] !== SPACE) space++;
      if (space + 1 + rowBytes > bytes.length) break;
      for (let at = reader.at; at <= space; at++) words[wordsEnd++] = bytes[at];
      reader.at = space + 1 + rowBytes;
      numbersEnd += bytes.copy(numbers, numbersEnd, space + 1, reader.at);
    }
    const values = new Float32Array(numbers.buffer, 0, numbersEnd / 4);
    rows.take(rows.decoder.decodeAll(words.subarray(0, wordsEnd), SPACE, rows.seen), values);
  } while (!rows.isFull && (await reader.refill()));
  if (!rows.isFull && reader.available > 0 && rows.seen < shape.rows)
    throw cutShort(reader.name, `in row ${grouped(rows.seen + 1)}`, shape.rows);
  return rows.finish();
}

export function* writeBinary({ vocabulary: { words }, matrix, metadata }: Contents): Generator<Uint8Array> {
  const { dim } = matrix;
  const rowBytes = 4 * dim;
  yield Buffer.from(`${metadata.space === "poincare" ? markedHeader(words.length, dim) : `${words.length} ${dim}`}\n`);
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
