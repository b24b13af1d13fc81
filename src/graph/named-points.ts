import type { Space } from "../embedding/options.js";
import { Vocabulary } from "../embedding/vocabulary.js";
import { receiveRows } from "../storage/receive.js";
import type { Rows } from "../storage/rows.js";

/** The part of an embedding that work on a graph needs. It can be sent to a worker. */
export interface NamedPoints {
  readonly space: Space;
  readonly words: readonly string[];
  readonly matrix: Rows;
}

/** The points as a worker has received them, with a way to find each by its name. */
export function receivePoints({ space, words, matrix }: NamedPoints) {
  return { space, words, matrix: receiveRows(matrix), vocabulary: new Vocabulary(words) };
}

export type Points = ReturnType<typeof receivePoints>;
