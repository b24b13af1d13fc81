import { receiveRows } from "../storage/receive.js";
import type { Rows } from "../storage/rows.js";
import { CosineScan } from "./cosine-scan.js";
import { PoincareScan } from "./poincare-scan.js";
import type { Index, Metric, Query } from "./search-index.js";
import type { Scored } from "./top-k.js";

/** An index that looks at every row. */
export function exactIndex(rows: Rows, metric: Metric): Index {
  return metric === "cosine" ? new CosineScan(rows) : new PoincareScan(rows);
}

/** A worker's part of a batch. */
export function answerQueries(job: { metric: Metric; rows: Rows; queries: Query[]; top: number }): Scored[][] {
  return exactIndex(receiveRows(job.rows), job.metric).nearest(job.queries, job.top);
}
