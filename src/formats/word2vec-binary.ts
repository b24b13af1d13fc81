// After the header line, each row is a word, a space and little-endian float32s. Some writers add a line end.
import type { Embedding } from "../embedding/embedding.js";
import { grouped } from "../wording.js";
import { type ByteReader, bytesOf } from "./byte-reader.js";
import { cutShort, type ReadContext, RowCollector, type Shape } from "./row-collector.js";
import { writeWordRows } from "./word-rows.js";

const [SPACE, LINE_FEED] = Buffer.from(" \n");

/** Reads the rows that follow the header. */
export async function readBinaryRows(
  reader: ByteReader,
  shape: Required<Shape>,
  context: ReadContext,
): Promise<Embedding> {
  const rows = new RowCollector(reader.name, shape, context);
  const rowBytes = bytesOf(rows.row);
  do {
    const { bytes } = reader;
    for (;;) {
      while (bytes[reader.at] === LINE_FEED) reader.at++;
      const space = bytes.indexOf(SPACE, reader.at);
      const end = space + 1 + rowBytes.length;
      if (space < 0 || end > bytes.length) break;
      bytes.copy(rowBytes, 0, space + 1, end);
      rows.add(bytes.subarray(reader.at, space), "row", rows.seen + 1);
      reader.at = end;
    }
  } while (await reader.more());
  if (reader.available > 0 && rows.seen < shape.rows)
    throw cutShort(reader.name, `in row ${grouped(rows.seen + 1)}`, shape.rows);
  return rows.finish();
}

export function writeBinary(embedding: Embedding): Iterable<Uint8Array> {
  return writeWordRows(embedding, {
    header: true,
    maxNumberBytes: 4,
    writeNumbers(row, bytes, at) {
      bytes[at] = SPACE;
      bytes.set(bytesOf(row), at + 1);
      return at + 1 + row.byteLength;
    },
  });
}
