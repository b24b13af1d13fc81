// src/runtime/node/platform.ts for a web page.
import kernels from "virtual:kernels";

export function readKernel(file: string): Uint8Array {
  return Buffer.from(kernels[file], "base64");
}

export function sharedBuffer(bytes: number): ArrayBufferLike {
  return crossOriginIsolated ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
}

export function copyBytes(source: ArrayBufferView, target: ArrayBufferView): void {
  new Uint8Array(target.buffer, target.byteOffset).set(
    new Uint8Array(source.buffer, source.byteOffset, source.byteLength),
  );
}

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export function memoryAdvice(): string {
  return "Load fewer words, with `limit`.";
}

/** A page has no CRC-32 of its own, so files are read there without their checksums. */
export const crc32 = undefined;

export function readSync(): never {
  throw new Error("A page has no files to leave rows in.");
}
