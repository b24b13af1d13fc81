// IEEE 754 half precision, which Node 20 has no array for.
import type { Vector } from "./vector.js";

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
