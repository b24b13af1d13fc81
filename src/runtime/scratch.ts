import { growTo, instantiate } from "./kernels.js";
import { layOut } from "./layout.js";
import { copyBytes } from "./node/platform.js";

export interface AlgebraKernel {
  memory: WebAssembly.Memory;
  multiply(...leftStepsRightOutAndShape: (number | boolean)[]): void;
  measureRows(...rowsShapeVectorAndOuts: number[]): void;
  blendRows(...rowsShapeVectorAndFactors: number[]): void;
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

/** A kernel with a memory of its own, into which tiles are copied. */
export class Scratch<Kernel extends { memory: WebAssembly.Memory }> {
  readonly kernel: Kernel;
  #bytes: Buffer;

  constructor(name: "algebra" | "decimal") {
    this.kernel = instantiate<Kernel>(name);
    this.#bytes = Buffer.from(this.kernel.memory.buffer);
  }

  /** Valid until the next `reserve`, as are all views. */
  get bytes(): Buffer {
    return this.#bytes;
  }

  /** Places regions of the given sizes in bytes, over whatever was there. */
  reserve<Name extends string>(sizes: Record<Name, number>): Record<Name, number> {
    const { addresses, end } = layOut(sizes);
    // Kernels read a little past the end of a region.
    growTo(this.kernel.memory, end + 256);
    if (this.#bytes.length === 0) this.#bytes = Buffer.from(this.kernel.memory.buffer);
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
