// The types in which files store numbers.

import { fromHalves } from "../../math/float16.js";
import type { Vector } from "../../math/vector.js";
import { bytesOf } from "../../runtime/scratch.js";
import type { ByteReader } from "../bytes/byte-reader.js";

export const ITEM_BYTES = { U8: 1, I8: 1, F16: 2, BF16: 2, U32: 4, F32: 4, F64: 8 };
export type NumberType = keyof typeof ITEM_BYTES;

function decode(stored: Buffer, type: NumberType, target: Vector): void {
  const { buffer } = stored;
  if (type === "F16") fromHalves(new Uint16Array(buffer), target);
  else if (type === "BF16")
    target.set(new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer));
  else
    target.set(
      new { U8: Uint8Array, I8: Int8Array, U32: Uint32Array, F32: Float32Array, F64: Float64Array }[type](
        buffer as ArrayBuffer,
      ),
    );
}

export function isStoredAs(type: NumberType, target: Vector): boolean {
  return type === (target instanceof Float32Array ? "F32" : "F64");
}

/** Fills `target` as far as the bytes go. Returns how many numbers it read. */
export async function readNumbers(reader: ByteReader, type: NumberType, target: Vector, bigEndian = false) {
  const size = ITEM_BYTES[type];
  const isDirect = isStoredAs(type, target);
  const stored = isDirect ? bytesOf(target) : Buffer.alloc(target.length * size);
  const filled = await reader.readInto(stored);
  if (bigEndian && size > 1) stored[size === 2 ? "swap16" : size === 4 ? "swap32" : "swap64"]();
  if (!isDirect) decode(stored, type, target);
  return Math.floor(filled / size);
}
