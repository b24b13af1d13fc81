// Many queries, shared among threads.

import { defineTask, forEachRange, type Pool } from "../runtime/pool.js";
import { DenseRows, type SentMatrix } from "../storage/dense-rows.js";
import { receiveRows } from "../storage/receive.js";
import type { Rows } from "../storage/rows.js";
import { answerQueries } from "./exact.js";
import { type Ranking, rankByCosine } from "./nearest.js";
import type { Index, Query } from "./search-index.js";
import type { Scored } from "./top-k.js";

export { answerQueries };

/** As many as stay in the second-level cache in int16, and whose results take little memory. */
function queriesPerJob(dim: number, top: number): number {
  return Math.max(8, Math.min(Math.floor(160_000 / dim), Math.floor(2 ** 20 / top), 4096));
}

export function rankRows(job: { matrix: Rows; queries: SentMatrix; top: number; penalties?: Float32Array }) {
  const queries = DenseRows.received(job.queries);
  const packed = new Float32Array(queries.rowCount * queries.dim);
  for (const { first, values } of queries.tiles(queries.rowCount)) packed.set(values, first * queries.dim);
  return rankByCosine(receiveRows(job.matrix), packed, job.top, job.penalties);
}

const answerTask = defineTask(import.meta.url, answerQueries);
export const rankTask = defineTask(import.meta.url, rankRows);

/** `Index.nearest` on all threads. */
export async function answerAll({ rows, metric }: Index, queries: readonly Query[], top: number, pool: Pool) {
  const runner = pool.for(queries.length * rows.rowCount * rows.dim * (metric === "cosine" ? 0.5 : 20));
  const answers: Scored[][] = Array(queries.length);
  await forEachRange(queries.length, queriesPerJob(rows.dim, top), runner.size, async (start, end) => {
    const found = await runner.run(answerTask, { metric, rows, queries: queries.slice(start, end), top });
    for (const [index, answer] of found.entries()) answers[start + index] = answer;
  });
  return answers;
}

/** `rankByCosine` on all threads, for each row of `queries`. */
export async function rankAll(
  matrix: Rows,
  queries: DenseRows,
  most: number,
  pool: Pool,
  penalties?: Float32Array,
): Promise<Ranking> {
  const runner = pool.for(0.5 * queries.rowCount * matrix.rowCount * matrix.dim);
  const top = Math.min(most, matrix.rowCount);
  const all = { top, rows: new Uint32Array(queries.rowCount * top), scores: new Float32Array(queries.rowCount * top) };
  await forEachRange(queries.rowCount, queriesPerJob(matrix.dim, top), runner.size, async (start, end) => {
    const { rows, scores } = await runner.run(rankTask, { matrix, queries: queries.slice(start, end), top, penalties });
    all.rows.set(rows, start * top);
    all.scores.set(scores, start * top);
  });
  return all;
}
