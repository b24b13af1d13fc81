// After the header line, each row is a word, a space and little-endian float32s. Some writers add a line end.
import type { Embedding } from "../embedding/embedding.js";
import { hyperbolicDistance } from "../embedding/poincare.js";
import { InputError } from "../errors.js";
import { grouped, quoted } from "../wording.js";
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
  const stored = new Float32Array(shape.dim);
  const rowBytes = bytesOf(stored);
  do {
    const { bytes } = reader;
    for (;;) {
      while (bytes[reader.at] === LINE_FEED) reader.at++;
      const space = bytes.indexOf(SPACE, reader.at);
      const end = space + 1 + rowBytes.length;
      if (space < 0 || end > bytes.length) break;
      bytes.copy(rowBytes, 0, space + 1, end);
      rows.row.set(stored);
      rows.add(bytes.subarray(reader.at, space), "row", rows.seen + 1);
      reader.at = end;
    }
  } while (await reader.more());
  if (reader.available > 0 && rows.seen < shape.rows)
    throw cutShort(reader.name, `in row ${grouped(rows.seen + 1)}`, shape.rows);
  return rows.finish();
}

/** Rounding to float32 may move a hyperbolic point this far. That holds up to a radius of about 10. */
const ROUNDING_DISTANCE = 1e-3;

export function writeBinary(embedding: Embedding): Iterable<Uint8Array> {
  const stored = new Float32Array(embedding.dim);
  const isMoved = (_: string, row: number) => {
    stored.set(embedding.matrix.row(row));
    return !(hyperbolicDistance(stored, embedding.matrix.row(row)) < ROUNDING_DISTANCE);
  };
  const farOut = embedding.space === "poincare" ? embedding.words.find(isMoved) : undefined;
  if (farOut !== undefined) {
    throw new InputError(
      `${quoted(farOut)} lies too far out in the ball for the float32 of word2vec binary. Save as .safetensors or .vec.`,
    );
  }
  const storedBytes = bytesOf(stored);
  return writeWordRows(embedding, {
    header: true,
    maxNumberBytes: 4,
    writeNumbers(row, bytes, at) {
      stored.set(row);
      bytes[at] = SPACE;
      bytes.set(storedBytes, at + 1);
      return at + 1 + storedBytes.length;
    },
  });
}
