// NumPy's .npy, with the words in a list beside it. The libraries for it need the whole file in one buffer.

import type { Contents } from "../../embedding/metadata.js";
import { damaged, InputError } from "../../errors.js";
import type { Vector } from "../../math/vector.js";
import { bytesOf } from "../../runtime/scratch.js";
import { lastingTiles } from "../../storage/rows.js";
import { quoted } from "../../wording.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import { type ReadContext, withSpaceHint } from "../reading/context.js";
import { ITEM_BYTES, type NumberType, readNumbers } from "../reading/numbers.js";
import { RowCollector } from "../reading/row-collector.js";
import { readLabels } from "./labels.js";
import { markOf, NPY_MARK } from "./space-marks.js";

const TYPES: Record<string, NumberType> = { f2: "F16", f4: "F32", f8: "F64", i1: "I8" };

async function readHeader(reader: ByteReader) {
  const isFirstVersion = (await reader.take(8, "header"))[6] === 1;
  const size = await reader.take(isFirstVersion ? 2 : 4, "header");
  const header = (await reader.take(size.readUIntLE(0, size.length), "header")).toString("latin1", 0, 2 ** 12);
  const [, order, code] = /'descr': *'([<>|=]?)(\w+)'/.exec(header) ?? [];
  const shape = /'shape': *\(([\d, L]*)\)/.exec(header)?.[1].match(/\d+/g)?.map(Number);
  if (code === "O")
    throw new InputError(
      `${reader.name} holds pickled Python objects, which umekomi never runs. Save an array of floats.`,
      { code: "UNSUPPORTED", path: reader.name },
    );
  if (!code || !shape) throw damaged(reader.name, "its header gives no plain type and shape");
  if (!Object.hasOwn(TYPES, code) || shape.length !== 2) {
    throw new InputError(
      `${reader.name} holds the type ${quoted(code)} in the shape (${shape.join(", ")}). Vectors are floats in the shape (words, dimensions).`,
      { code: "UNSUPPORTED", path: reader.name, found: code },
    );
  }
  const [rows, dim] = shape;
  return {
    rows,
    dim,
    mark: [2, 1].find((count) => header.includes(`}${NPY_MARK.repeat(count)}`)),
    type: TYPES[code],
    bigEndian: order === ">",
    byColumns: /'fortran_order': *True/.test(header),
  };
}

export async function readNpy(stream: ByteReader, context: ReadContext): Promise<Contents> {
  const { rows, dim, type, bigEndian, byColumns, mark } = await readHeader(stream);
  const collector = new RowCollector(
    stream.name,
    { rows, dim },
    withSpaceHint(context, { mark, isFloat64: type === "F64" }),
  );
  const words = await readLabels(stream.name, rows, context, "npy");
  const reader = byColumns ? await context.seekable(stream) : stream;
  const start = reader.position;
  const readFrom = async (index: number, target: Vector) => {
    await reader.seek(start + index * ITEM_BYTES[type]);
    return readNumbers(reader, type, target, bigEndian);
  };
  await collector.takeAll(words, async (target, first) => {
    if (!byColumns) return readFrom(first * dim, target);
    const column = new collector.Values(target.length / dim);
    for (let i = 0; i < dim; i++) {
      if ((await readFrom(i * rows + first, column)) < column.length) return 0;
      for (let row = 0; row < column.length; row++) target[row * dim + i] = column[row];
    }
    return target.length;
  });
  return collector.finish();
}

export function* writeNpy({ matrix, metadata }: Contents): Generator<Uint8Array> {
  const [type, mark] = metadata.space === "poincare" ? ["<f8", NPY_MARK.repeat(markOf(metadata))] : ["<f4", ""];
  const header = `{'descr': '${type}', 'fortran_order': False, 'shape': (${matrix.rowCount}, ${matrix.dim}), }${mark}`;
  yield Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(0x75)}\n`, "latin1");
  for (const { values } of lastingTiles(matrix)) yield bytesOf(values);
}
