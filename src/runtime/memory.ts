import { totalmem } from "node:os";
import { PAGE_BYTES } from "./kernels.js";
import { countForCollector } from "./node/platform.js";

const MAX_PAGES = 65536;

/** The most that one shared memory can hold here. */
export function arenaLimit(): number {
  return Math.min((MAX_PAGES - 1) * PAGE_BYTES, totalmem(), process.constrainedMemory() || Infinity);
}

/** A zeroed memory that worker threads can share. */
export function createArena(bytes: number): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  countForCollector(memory.buffer);
  return memory;
}
