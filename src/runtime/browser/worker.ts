import { expose } from "comlink";
import { answerQueries } from "../../search/exact.js";
import { outcomeOf } from "../outcome.js";

// A batch of queries is the only task that a page runs.
expose((_module: string, _name: string, job: Parameters<typeof answerQueries>[0]) =>
  outcomeOf(() => answerQueries(job)),
);
