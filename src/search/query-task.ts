import { GEOMETRIES } from "../embedding/geometry.js";
import type { Space } from "../embedding/options.js";
import { DenseRows, type SentMatrix } from "../storage/dense-rows.js";
import type { Query } from "./poincare-scan.js";
import type { Scored } from "./top-k.js";

export function answerQueries(job: { space: Space; matrix: SentMatrix; queries: Query[]; top: number }): Scored[][] {
  return GEOMETRIES[job.space].nearest(DenseRows.received(job.matrix), job.queries, job.top);
}
