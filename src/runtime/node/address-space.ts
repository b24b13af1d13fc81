import { readFileSync } from "node:fs";

/** Node's flag that makes a WebAssembly memory reserve only its own size. Without it, each reserves 10 GB of addresses. */
export const SMALL_RESERVATIONS = "--disable-wasm-trap-handler";

let limit: number | undefined;

/** The bytes of addresses that this process may reserve, as `ulimit -v` sets them on Linux. */
export function addressLimit(): number {
  try {
    limit ??= Number(/^Max address space +(\d+)/m.exec(readFileSync("/proc/self/limits", "latin1"))?.[1] ?? Infinity);
  } catch {
    limit = Infinity;
  }
  return limit;
}
