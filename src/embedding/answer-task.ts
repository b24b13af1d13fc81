import { GEOMETRIES } from "./geometry.js";
import { RowMatrix, type SentMatrix } from "./matrix.js";
import type { Space } from "./options.js";
import type { Query } from "./search.js";
import type { Scored } from "./shortlist.js";

export function answerQueries(job: { space: Space; matrix: SentMatrix; queries: Query[]; top: number }): Scored[][] {
  return GEOMETRIES[job.space].nearest(RowMatrix.received(job.matrix), job.queries, job.top);
}
