import { totalmem } from "node:os";
import { PAGE_BYTES, roundUp } from "./kernels.js";

const MAX_PAGES = 65536;
/** Two cache lines, because processors fetch them in pairs: threads must not share one by accident. */
const ALIGNMENT = 128;

export interface Layout<Name extends string> {
  readonly addresses: Record<Name, number>;
  readonly end: number;
}

/** Places regions of the given sizes one after another. The first page is left to the kernels' own constants. */
export function layOut<Name extends string>(sizes: Record<Name, number>, start = PAGE_BYTES): Layout<Name> {
  const addresses = {} as Record<Name, number>;
  let end = start;
  for (const name of Object.keys(sizes) as Name[]) {
    addresses[name] = end;
    end += roundUp(sizes[name], ALIGNMENT);
  }
  return { addresses, end };
}

/** One layout for each thread, one after another. */
export function layOutLanes<Name extends string>(sizes: Record<Name, number>, count: number, start: number) {
  const laneBytes = layOut(sizes, 0).end;
  const lanes = Array.from({ length: count }, (_, lane) => layOut(sizes, start + lane * laneBytes).addresses);
  return { lanes, end: start + count * laneBytes };
}

/** The most that one shared memory can hold here. */
export function arenaLimit(): number {
  return Math.min((MAX_PAGES - 1) * PAGE_BYTES, totalmem(), process.constrainedMemory() || Infinity);
}

const ballast = new WeakMap<ArrayBufferLike, ArrayBuffer>();

/** A zeroed memory that worker threads can share. */
export function createArena(bytes: number): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  // The garbage collector does not count shared memory, so dead arenas would pile up. It does count this buffer,
  // which is never touched and so takes no RAM.
  ballast.set(memory.buffer, new ArrayBuffer(bytes));
  return memory;
}
