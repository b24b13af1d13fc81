// What the query code needs from Node. The browser build has src/runtime/browser/platform.ts in its place.
import { readFileSync } from "node:fs";

export { isUtf8 } from "node:buffer";
export { resolve as absolutePath } from "node:path";

export function readKernel(file: string): Uint8Array<ArrayBuffer> {
  return readFileSync(new URL(`../../kernels/${file}.wasm`, import.meta.url));
}

const plainTwins = new WeakMap<ArrayBufferLike, Uint8Array>();

/**
 * The garbage collector does not count shared memory, so dead buffers would pile up. It does count a plain buffer of
 * the same size, which is never touched and so takes no RAM.
 */
export function countForCollector(buffer: ArrayBufferLike): void {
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
