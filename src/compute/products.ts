import { layOut } from "./arena.js";
import { growTo, instantiate, roundUp } from "./kernels.js";

interface AlgebraKernel {
  memory: WebAssembly.Memory;
  dotRows(left: number, leftCount: number, right: number, rightCount: number, rowBytes: number, out: number): void;
  normalizeRows(rows: number, count: number, rowBytes: number): void;
}

/** Row i's product with column j stands at `values[i * stride + j]`. */
export interface Products {
  readonly values: Float32Array;
  readonly stride: number;
}

/** One side of a product: rows of `dim` numbers, end to end, scaled to unit length if `unit` is set. */
export interface Factor {
  readonly rows: Float32Array | Float64Array;
  readonly unit?: boolean;
}

let kernel: AlgebraKernel | undefined;

/** How many rows make a tile that stays in the processor's second-level cache. */
export function tileRows(dim: number): number {
  return Math.min(512, roundUp(32768 / dim, 4));
}

function place({ memory, normalizeRows }: AlgebraKernel, { rows, unit }: Factor, dim: number, address: number): void {
  const stride = roundUp(dim, 4);
  const count = rows.length / dim;
  const target = new Float32Array(memory.buffer, address, count * stride);
  if (stride === dim) target.set(rows);
  else {
    target.fill(0);
    for (let row = 0; row < count; row++) target.set(rows.subarray(row * dim, (row + 1) * dim), row * stride);
  }
  if (unit) normalizeRows(address, count, stride * 4);
}

/** The dot product of each left row with each right row. The result is valid until the next call. */
export function dotRows(left: Factor, right: Factor, dim: number): Products {
  kernel ??= instantiate<AlgebraKernel>("algebra");
  const rowBytes = roundUp(dim, 4) * 4;
  const leftCount = roundUp(left.rows.length / dim, 2);
  const stride = roundUp(right.rows.length / dim, 4);
  const { addresses, end } = layOut({
    left: leftCount * rowBytes,
    right: stride * rowBytes,
    out: leftCount * stride * 4,
  });
  growTo(kernel.memory, end);
  place(kernel, left, dim, addresses.left);
  place(kernel, right, dim, addresses.right);
  kernel.dotRows(addresses.left, leftCount, addresses.right, stride, rowBytes, addresses.out);
  return { values: new Float32Array(kernel.memory.buffer, addresses.out, leftCount * stride), stride };
}
