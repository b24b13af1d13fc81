// The types in which files store numbers.

import type { Vector } from "../../math/vector.js";
import { bytesOf } from "../../runtime/scratch.js";
import type { ByteReader } from "../bytes/byte-reader.js";

export const ITEM_BYTES = { U8: 1, I8: 1, F16: 2, BF16: 2, U32: 4, F32: 4, F64: 8 };
export type NumberType = keyof typeof ITEM_BYTES;

export const LARGEST_HALF = 65504;

let halves: Float32Array | undefined;

function valueOfHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size = exponent === 31 ? Infinity : exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return bits >> 15 ? -size : size;
}

export function fromHalves(stored: Uint16Array, target: Vector): void {
  halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => valueOfHalf(bits));
  const table = halves;
  for (let i = 0; i < stored.length; i++) target[i] = table[stored[i]];
}

/** The nearest float16 of each number, with ties to even. None may exceed the largest. */
export function toHalves(values: Float32Array): Uint16Array {
  const all = new Int32Array(values.buffer, values.byteOffset, values.length);
  const stored = new Uint16Array(values.length);
  for (let i = 0; i < all.length; i++) {
    const bits = all[i] & 0x7fffffff;
    const normal = (bits - 0x38000000 + 0xfff + ((bits >> 13) & 1)) >> 13;
    // Adding 2^52 rounds to a whole number.
    const size = bits >= 0x38800000 ? normal : Math.abs(values[i]) * 2 ** 24 + 2 ** 52 - 2 ** 52;
    stored[i] = size | ((all[i] >>> 31) << 15);
  }
  return stored;
}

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

/** Fills `target` as far as the bytes go. Returns how many numbers it read. */
export async function readNumbers(reader: ByteReader, type: NumberType, target: Vector, bigEndian = false) {
  const size = ITEM_BYTES[type];
  const isDirect = type === (target instanceof Float32Array ? "F32" : "F64");
  const stored = isDirect ? bytesOf(target) : Buffer.alloc(target.length * size);
  const filled = await reader.readInto(stored);
  if (bigEndian && size > 1) stored[size === 2 ? "swap16" : size === 4 ? "swap32" : "swap64"]();
  if (!isDirect) decode(stored, type, target);
  return Math.floor(filled / size);
}
