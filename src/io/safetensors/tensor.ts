// The safetensors container: the length of a JSON header, that header, and the tensors that it describes.
import { ITEM_BYTES, type NumberType } from "../reading/numbers.js";

export interface Tensor {
  readonly dtype: NumberType;
  readonly shape: readonly number[];
}

export type TensorMetadata = Record<string, string | undefined>;

/** The last tensor of our own files. It has a CRC-32 for `checkedHeader`, and then one for each other tensor by name. */
export const CHECKSUMS = "checksums";

export function byteLength({ dtype, shape }: Tensor): number {
  return shape.reduce((bytes, size) => bytes * size, ITEM_BYTES[dtype]);
}

const byName = <Value>(entries: Iterable<[string, Value]>) => [...entries].sort(([a], [b]) => (a < b ? -1 : 1));

/** The header in a form that stays the same when another program saves the file again in another order. */
export function checkedHeader(
  metadata: TensorMetadata,
  tensors: Iterable<[string, Tensor]>,
): { text: string; names: string[] } {
  const sorted = byName(tensors).filter(([name]) => name !== CHECKSUMS);
  const filled = byName(Object.entries(metadata)).filter(([, value]) => value !== undefined);
  return {
    text: JSON.stringify([filled, sorted.map(([name, { dtype, shape }]) => [name, dtype, shape])]),
    names: sorted.map(([name]) => name),
  };
}

export function isTensorFile(head: Buffer): boolean {
  return head.length > 8 && head.readUInt32LE(4) === 0 && head.toString("latin1", 8, 9) === "{";
}
