// Random starting rows, within ±1/dim as in gensim.
import { defineTask, forEachRange, type Pool } from "../../runtime/pool.js";
import { DenseRows } from "../../storage/dense-rows.js";
import { openTrainKernel, type TrainerThread } from "./kernel.js";
import type { Trainer } from "./trainer.js";

/** A random number, with the first touch of its memory, takes as long as so many multiplications. */
const WORK_PER_NUMBER = 40;
const NUMBERS_PER_JOB = 2 ** 24;

interface RandomStart {
  readonly table: "inputs" | "outputs";
  readonly seed: number;
  /** A row with a key depends on that and on the seed alone. NaN stands for none. */
  readonly keys?: Float64Array;
}

interface RandomizeJob extends RandomStart {
  readonly thread: TrainerThread;
  readonly dim: number;
  readonly start: number;
  readonly end: number;
}

export function randomizeRows({ thread, table, seed, keys, dim, start, end }: RandomizeJob): void {
  const { kernel } = openTrainKernel(thread);
  const { hidden, hierarchical, poolSize } = thread.variables as Record<string, number>;
  const rows = DenseRows.received(thread.tables[table === "inputs" ? 0 : 1].rows);
  const fresh = new Float32Array(thread.memory.buffer, hidden, dim);
  // A checkpoint holds a checksum of the starting rows, so each row keeps its place in this sequence.
  const skipTo = (row: number) => {
    kernel.seedRandom(seed, table === "inputs" ? -1 : -2);
    kernel.skipRandom((hierarchical ? 0 : poolSize) + row * dim);
  };
  for (let row = start; row < end; row++) {
    const key = keys?.[row - start] ?? Number.NaN;
    if (Number.isNaN(key)) skipTo(row);
    else kernel.seedRandom(seed, key);
    kernel.randomizeRow(hidden, dim, 1 / dim);
    rows.row(row).set(fresh);
  }
}

const randomizeTask = defineTask(import.meta.url, randomizeRows);

export function randomize(trainer: Trainer, { keys, ...start }: RandomStart, pool: Pool): Promise<void> {
  const { dim, threads } = trainer;
  const { rowCount } = trainer[start.table];
  const runner = pool.for(WORK_PER_NUMBER * rowCount * dim);
  return forEachRange(
    rowCount,
    Math.ceil(NUMBERS_PER_JOB / dim),
    Math.min(runner.size, threads.length),
    (first, end, thread) =>
      runner.run(randomizeTask, {
        ...start,
        thread: threads[thread],
        dim,
        keys: keys?.slice(first, end),
        start: first,
        end,
      }),
  );
}
