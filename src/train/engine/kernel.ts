// The training kernel, as one thread sees it.
import { instantiate } from "../../runtime/kernels.js";
import { DenseRows, type SentMatrix } from "../../storage/dense-rows.js";
import { RowCache } from "./row-cache.js";

/** 32-bit numbers in the kernel's memory. */
interface Region {
  readonly address: number;
  readonly length: number;
}

/** All that one thread needs to train. It can be sent to a worker. */
export interface TrainerThread {
  readonly memory: WebAssembly.Memory;
  readonly variables: Record<string, number | boolean>;
  readonly ids: Region;
  /** The input table and the output table, each with room for copies of its rows that lie outside the memory. */
  readonly tables: readonly { readonly rows: SentMatrix; readonly cache: Region }[];
}

interface TrainKernel {
  loss: WebAssembly.Global;
  decisions: WebAssembly.Global;
  predictions: WebAssembly.Global;
  seedRandom(seed: number, job: number): void;
  skipRandom(count: number): void;
  startJob(seed: number, job: number): void;
  trainExample(rows: number, rowCount: number, labels: number, labelCount: number, rate: number): void;
  trainSpan(ids: number, count: number, rate: number): void;
  exchangeHotRows(spans: number, rate: number): void;
  randomizeRow(row: number, dim: number, bound: number): void;
}

/** The kernel of a thread on the calling thread, and its buffer of ids. A job ends with `flush`. */
export function openTrainKernel({ memory, variables, ids, tables }: TrainerThread) {
  const caches = tables.map(
    ({ rows, cache }) =>
      new RowCache(DenseRows.received(rows), new Float32Array(memory.buffer, cache.address, cache.length)),
  );
  const borrowRow = (isOutput: number, row: number) => caches[isOutput].borrow(row);
  return {
    kernel: instantiate<TrainKernel>("train", memory, variables, { tables: { borrowRow } }),
    ids: new Uint32Array(memory.buffer, ids.address, ids.length),
    flush() {
      for (const cache of caches) cache.flush();
    },
  };
}
