// fastText's model file: its arguments, a dictionary, the input matrix (a row for each word, and then for each bucket
// of n-grams) and the output matrix. Versions 11 and 12 start with a magic number, and the first had none.

import type { Contents } from "../../embedding/metadata.js";
import { LINE_END, Subwords } from "../../embedding/subwords.js";
import { damaged, InputError } from "../../errors.js";
import { pause } from "../../runtime/pool.js";
import { bytesOf } from "../../runtime/scratch.js";
import { DenseRows, DenseRowsBuilder } from "../../storage/dense-rows.js";
import { chunkTiles } from "../../storage/rows.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import type { ReadContext } from "../reading/context.js";
import { readNumbers } from "../reading/numbers.js";
import { checkShape, RowCollector } from "../reading/row-collector.js";

const MAGIC = 793712314;
const VERSION = 12;
const NEGATIVE_SAMPLING = 2;
const [SKIPGRAM, SUPERVISED] = [2, 3];
/** Twelve int32s and a float64. */
const ARGUMENT_BYTES = 56;

function readArguments(bytes: Buffer) {
  const [dim, , , , , , loss, model, buckets, shortest, longest] = Array.from({ length: 11 }, (_, at) =>
    bytes.readInt32LE(4 * at),
  );
  return { dim, loss, model, buckets, shortest, longest };
}

export function isFastText(head: Buffer): boolean {
  if (head.length < ARGUMENT_BYTES) return head.length >= 4 && head.readInt32LE() === MAGIC;
  const { dim, loss, model } = readArguments(head);
  return dim === MAGIC || (dim > 0 && dim < 2 ** 16 && loss >= 1 && loss <= 3 && model >= 1 && model <= 3);
}

/** The words' bytes, each followed by a zero, and their counts. Labels come after the words, and are left out. */
async function readEntries(reader: ByteReader, entries: number, words: number) {
  const runs: Buffer[] = [];
  const counts: number[] = [];
  for (let entry = 0; entry < entries; ) {
    const { bytes } = reader;
    const run = Buffer.allocUnsafe(reader.available);
    let length = 0;
    for (; entry < entries; entry++) {
      const end = bytes.indexOf(0, reader.at);
      if (end < 0 || end + 10 > bytes.length) break;
      if (entry < words) {
        length += bytes.copy(run, length, reader.at, end + 1);
        counts.push(bytes.readUIntLE(end + 1, 6));
      }
      reader.at = end + 10;
    }
    runs.push(Buffer.from(run.subarray(0, length)));
    if (entry < entries && !(await reader.more())) throw damaged(reader.name, "it ends in its dictionary");
  }
  return { spellings: Buffer.concat(runs), counts: Float64Array.from(counts) };
}

async function readMatrixHead(reader: ByteReader, version: number, rows: number, dim: number): Promise<void> {
  if (version > 0 && (await reader.take(1, "matrix"))[0] === 1) {
    throw new InputError(
      `${reader.name} is a quantised fastText model, which umekomi does not read. Use the .bin or .vec that it was made from.`,
      { code: "UNSUPPORTED", path: reader.name },
    );
  }
  const head = await reader.take(16, "matrix");
  if (head.readBigInt64LE(0) !== BigInt(rows) || head.readBigInt64LE(8) !== BigInt(dim))
    throw damaged(reader.name, "its matrix does not match its dictionary");
}

async function readRows(reader: ByteReader, rows: number, dim: number, part: string): Promise<DenseRows> {
  const builder = new DenseRowsBuilder(dim);
  for (let row = 0; row < rows; ) {
    const target = builder.append(rows - row);
    if ((await readNumbers(reader, "F32", target)) < target.length)
      throw damaged(reader.name, `it ends in its ${part}`);
    row += target.length / dim;
  }
  const matrix = builder.finish();
  if (!matrix.isFinite()) throw damaged(reader.name, `its ${part} hold NaN or an infinity`);
  return matrix;
}

export async function readFastText(reader: ByteReader, context: ReadContext): Promise<Contents> {
  const { name } = reader;
  const version = (await reader.peek(4)).readInt32LE() === MAGIC ? (await reader.take(8, "header")).readInt32LE(4) : 0;
  if (![0, 11, VERSION].includes(version))
    throw new InputError(`${name} is a fastText model of version ${version}, which umekomi does not know.`, {
      code: "UNSUPPORTED",
      path: name,
      found: version,
    });
  if (context.space === "poincare")
    throw new InputError(`${name} is a fastText model, and so Euclidean. Leave out \`space\`.`, {
      code: "WRONG_SPACE",
      path: name,
    });
  const { dim, loss, model, ...rule } = readArguments(await reader.take(ARGUMENT_BYTES, "header"));
  const sizes = await reader.take(version > 0 ? 28 : 20, "header");
  const [entries, rows] = [sizes.readInt32LE(0), sizes.readInt32LE(4)];
  checkShape(name, { rows, dim });
  if (rows < 0 || rows > entries || rule.buckets < 0) throw damaged(name, "its sizes are not valid");
  const { spellings, counts } = await readEntries(reader, entries, rows);
  if (version > 0) await reader.seek(reader.position + 8 * Math.max(0, sizes.readInt32LE(20)));
  await readMatrixHead(reader, version, rows + rule.buckets, dim);

  // A word's vector needs the buckets that follow, so the rows stay in memory.
  const collector = new RowCollector(name, { rows, dim }, { ...context, store: undefined });
  const start = reader.position;
  await collector.takeAll(collector.decoder.decodeAll(spellings, 0, 0), async (target, first) => {
    await reader.seek(start + 4 * first * dim);
    return readNumbers(reader, "F32", target);
  });
  const hasNgrams =
    rule.buckets > 0 && rule.longest >= Math.max(1, rule.shortest) && !(version === 11 && model === SUPERVISED);
  await reader.seek(start + 4 * dim * (hasNgrams ? rows : rows + rule.buckets));
  const table = hasNgrams && (await readRows(reader, rule.buckets, dim, "n-gram vectors"));
  const subwords = table ? new Subwords({ ...rule, shortest: Math.max(1, rule.shortest) }, table) : undefined;
  let outputs: DenseRows | undefined;
  if (context.wantsOutputs && loss === NEGATIVE_SAMPLING && model !== SUPERVISED) {
    await readMatrixHead(reader, version, rows, dim);
    outputs = await readRows(reader, rows, dim, "output vectors");
  }
  const contents = collector.finish(counts, { subwords, outputs });
  for (let row = 0, at = 0, kept = 0; subwords && kept < collector.kept.length; row++) {
    const end = spellings.indexOf(0, at);
    if (row === collector.kept[kept]) {
      // Only the first version gave n-grams to the end of a line.
      const hasNone = version > 0 && contents.vocabulary.words[kept] === LINE_END;
      if (!hasNone) subwords.toVector(contents.matrix.row(kept), spellings.subarray(at, end));
      kept++;
    }
    at = end + 1;
    if (row % 2 ** 14 === 0) await pause(context.signal);
  }
  return contents;
}

function int64s(...values: number[]): Buffer {
  return bytesOf(BigInt64Array.from(values, (value) => BigInt(Math.round(value))));
}

/** The arguments that do not bear on the vectors are written as fastText's defaults for skip-gram. */
export function* writeFastText({ vocabulary, matrix, metadata }: Contents): Generator<Uint8Array> {
  const { words } = vocabulary;
  const { dim } = matrix;
  const { subwords } = metadata;
  // The format cannot say that the vectors include the outputs, and training would go on from the wrong scores.
  const outputs = (!metadata.includesOutputs && metadata.outputs) || DenseRows.zeros(words.length, dim);
  const { shortest = 0, longest = 0, buckets = 0 } = subwords?.rule ?? {};
  const counts = Array.from(words, (_, row) => vocabulary.counts?.[row] || 1);

  yield bytesOf(
    Int32Array.of(MAGIC, VERSION, dim, 5, 5, 1, 5, 1, NEGATIVE_SAMPLING, SKIPGRAM, buckets, shortest, longest, 100),
  );
  yield bytesOf(Float64Array.of(1e-4));
  yield bytesOf(Int32Array.of(words.length, words.length, 0));
  yield int64s(
    counts.reduce((sum, count) => sum + count),
    -1,
  );
  for (let first = 0; first < words.length; first += 2 ** 14) {
    const entry = (word: string, index: number) => [
      Buffer.from(`${word}\0`),
      int64s(counts[first + index]),
      Buffer.of(0),
    ];
    yield Buffer.concat(words.slice(first, first + 2 ** 14).flatMap(entry));
  }
  yield Buffer.concat([Buffer.of(0), int64s(words.length + buckets, dim)]);
  for (const { first, values } of chunkTiles(matrix)) {
    const own = new Float32Array(values);
    for (let row = 0; subwords && row * dim < own.length; row++)
      subwords.toOwnRow(own.subarray(row * dim, (row + 1) * dim), words[first + row]);
    yield bytesOf(own);
  }
  for (let first = 0, step = Math.ceil(2 ** 18 / dim); subwords && first < buckets; first += step) {
    const values = new Float32Array(Math.min(step, buckets - first) * dim);
    for (let at = 0; at < values.length; at += dim) {
      const row = subwords.rowOf(first + at / dim);
      if (row >= 0) values.set(subwords.table.row(row), at);
    }
    yield bytesOf(values);
  }
  yield Buffer.concat([Buffer.of(0), int64s(words.length, dim)]);
  for (const { values } of chunkTiles(outputs)) yield bytesOf(values);
}
