import { crc32 } from "node:zlib";
import type { Vector } from "../../math/vector.js";
import { bytesOf } from "../../runtime/scratch.js";
import { lastingTiles, type Rows } from "../../storage/rows.js";
import type { NumberType } from "../reading/numbers.js";
import { byteLength, CHECKSUMS, checkedHeader, type Tensor, type TensorMetadata } from "./tensor.js";

/** A large array goes out in pieces, so that its checksum is taken while the last piece is being written. */
const PIECE_BYTES = 2 ** 24;

type FilledTensor = Tensor & { readonly chunks: Iterable<ArrayBufferView> };

/** JSON, padded with spaces so that what follows it is aligned. */
export function alignedJson(value: unknown): Buffer {
  const json = Buffer.from(JSON.stringify(value));
  return Buffer.concat([json, Buffer.alloc(-json.length & 7, " ")]);
}

export function arrayTensor(dtype: NumberType, array: ArrayBufferView | undefined, ...rowShape: number[]) {
  return (
    array && { dtype, shape: [array.byteLength / byteLength({ dtype, shape: rowShape }), ...rowShape], chunks: [array] }
  );
}

export function matrixTensor(
  dtype: NumberType,
  matrix: Rows | undefined,
  encode = (values: Vector): ArrayBufferView => values,
) {
  function* chunks(source: Rows) {
    for (const { values } of lastingTiles(source)) yield encode(values);
  }
  return matrix && { dtype, shape: [matrix.rowCount, matrix.dim], chunks: chunks(matrix) };
}

/** Tensors and metadata that are undefined are left out. */
export function* writeTensorFile(
  metadata: TensorMetadata,
  tensors: Record<string, FilledTensor | undefined>,
): Generator<Uint8Array> {
  const present = Object.entries(tensors).filter((entry): entry is [string, FilledTensor] => entry[1] !== undefined);
  const { text, names } = checkedHeader(metadata, present);
  const checksums = new Uint32Array(1 + names.length);
  checksums[0] = crc32(text);
  // As bytes, because it may start at any position.
  const last: [string, Tensor] = [CHECKSUMS, { dtype: "U8", shape: [checksums.length, 4] }];
  let position = 0;
  const entries = [...present, last].map(([name, { dtype, shape }]) => {
    const start = position;
    position += byteLength({ dtype, shape });
    return [name, { dtype, shape, data_offsets: [start, position] }];
  });
  const header = alignedJson({ __metadata__: metadata, ...Object.fromEntries(entries) });
  yield bytesOf(BigUint64Array.of(BigInt(header.length)));
  yield header;
  for (const [name, { chunks }] of present) {
    const slot = 1 + names.indexOf(name);
    for (const chunk of chunks) {
      for (let at = 0; at < chunk.byteLength; at += PIECE_BYTES) {
        const piece = bytesOf(chunk).subarray(at, at + PIECE_BYTES);
        checksums[slot] = crc32(piece, checksums[slot]);
        yield piece;
      }
    }
  }
  yield bytesOf(checksums);
}
