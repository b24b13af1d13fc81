import { totalmem } from "node:os";
import { createMemory, MAX_MEMORY_BYTES } from "./kernels.js";
import { countForCollector } from "./node/platform.js";

/** The RAM of the machine, or of the container. */
export function ramLimit(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** The most that one shared memory can hold here. */
export function arenaLimit(): number {
  return Math.min(MAX_MEMORY_BYTES, ramLimit());
}

/** A zeroed memory that worker threads can share. */
export function createArena(bytes: number): WebAssembly.Memory {
  const memory = createMemory(bytes, { shared: true });
  countForCollector(memory.buffer);
  return memory;
}
