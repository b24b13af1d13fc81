import { PAGE_BYTES, roundUp } from "./kernels.js";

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
export function layOutPerThread<Name extends string>(sizes: Record<Name, number>, count: number, start: number) {
  const threadBytes = layOut(sizes, 0).end;
  const threads = Array.from({ length: count }, (_, thread) => layOut(sizes, start + thread * threadBytes).addresses);
  return { threads, end: start + count * threadBytes };
}
