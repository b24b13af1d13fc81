// What the query code needs from Node. The browser build has src/runtime/browser/platform.ts in its place.
import { readFileSync } from "node:fs";
import { addressLimit, SMALL_RESERVATIONS } from "./address-space.js";

export { isUtf8 } from "node:buffer";
export { readSync } from "node:fs";
export { crc32 } from "node:zlib";

/** What to do when a WebAssembly memory cannot be had. */
export function memoryAdvice(): string {
  if (addressLimit() === Infinity) return "Close other programs, or use fewer words or dimensions.";
  return `The process has a limit on its address space (ulimit -v). Raise it, or start Node with ${SMALL_RESERVATIONS}.`;
}

export function readKernel(file: string): Uint8Array<ArrayBuffer> {
  return readFileSync(new URL(`../../kernels/${file}.wasm`, import.meta.url));
}

const plainTwins = new WeakMap<ArrayBufferLike, Uint8Array>();

/**
 * The garbage collector does not count shared memory, so dead buffers would pile up. It does count a plain buffer of
 * the same size, which is never touched and so takes no RAM.
 */
export function countForCollector(buffer: ArrayBufferLike): void {
  // Where addresses are scarce, the twin would use them up.
  if (addressLimit() < Infinity) return;
  plainTwins.set(buffer, Buffer.allocUnsafeSlow(Math.min(buffer.byteLength, 2 ** 32 - 1)));
}

/** Zeroed memory that worker threads can use without a copy. */
export function sharedBuffer(bytes: number): ArrayBufferLike {
  const buffer = new SharedArrayBuffer(bytes);
  countForCollector(buffer);
  return buffer;
}

/** Between arrays of one size. `fill` is a plain memcpy; `set` and `copy` move shared memory a word or a byte at a time. */
export function copyBytes(source: ArrayBufferView, target: ArrayBufferView): void {
  if (source.byteLength > 0)
    Buffer.from(target.buffer, target.byteOffset, target.byteLength).fill(
      new Uint8Array(source.buffer, source.byteOffset, source.byteLength),
    );
}
