import { createMemory, instantiate, MAX_MEMORY_BYTES } from "./kernels.js";
import { layOut } from "./layout.js";
import { copyBytes } from "./node/platform.js";

export interface AlgebraKernel {
  multiply(...leftStepsRightOutAndShape: (number | boolean)[]): void;
  measureRows(...rowsShapeVectorAndOuts: number[]): void;
  blendRows(...rowsShapeVectorAndFactors: number[]): void;
  decodeInt8(codes: number, scales: number, count: number, dim: number, out: number): void;
  decodeFloat16(halves: number, count: number, out: number): void;
  firstNonFinite(values: number, count: number): number;
  cosines(rows: number, count: number, query: number, out: number): void;
  quantizeRows(rows: number, count: number, bytes: number, scales: number, errors: number): void;
  estimateCosines(bytes: number, scales: number, count: number, query: number, out: number): void;
  startSearch(queries: number): void;
  searchRows(rows: number, count: number, first: number, penalties: number): void;
  finishSearch(rows: number, scores: number): void;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** Enough for the tiles of ordinary work. Pages that stay untouched take no RAM. */
const LEAST_BYTES = 2 ** 23;

/** A kernel with a memory of its own, into which tiles are copied. */
export class Scratch<Kernel> {
  readonly #name: "algebra" | "decimal";
  #kernel?: Kernel;
  #bytes: Buffer = Buffer.alloc(0);

  constructor(name: "algebra" | "decimal") {
    this.#name = name;
  }

  /** There is one from the first `reserve`, and each later one may replace it. */
  get kernel(): Kernel {
    return this.#kernel as Kernel;
  }

  /** Valid until the next `reserve`, as are all views. */
  get bytes(): Buffer {
    return this.#bytes;
  }

  /** Places regions of the given sizes in bytes, over whatever was there. */
  reserve<Name extends string>(sizes: Record<Name, number>): Record<Name, number> {
    const { addresses, end } = layOut(sizes);
    // Kernels read a little past the end of a region.
    const needed = end + 256;
    if (needed > this.#bytes.length) {
      // A memory that could grow would reserve 4 GiB of addresses, so a larger one takes its place.
      const memory = createMemory(Math.max(needed, LEAST_BYTES, Math.min(2 * this.#bytes.length, MAX_MEMORY_BYTES)));
      this.#kernel = instantiate<Kernel>(this.#name, memory);
      this.#bytes = Buffer.from(memory.buffer);
    }
    return addresses;
  }

  put(values: ArrayBufferView, address: number): void {
    copyBytes(values, this.#bytes.subarray(address, address + values.byteLength));
  }

  floats(address: number, count: number): Float32Array {
    return new Float32Array(this.#bytes.buffer, address, count);
  }
}

let shared: Scratch<AlgebraKernel> | undefined;

/** The calling thread's own. Nothing in it lasts beyond one call. */
export function algebra(): Scratch<AlgebraKernel> {
  shared ??= new Scratch("algebra");
  return shared;
}
