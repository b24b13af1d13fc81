import { rowBytesOf, type TrainerShape } from "../engine/layout.js";
import { Trainer } from "../engine/trainer.js";

export interface WordShape
  extends Pick<
    TrainerShape,
    | "dim"
    | "hierarchical"
    | "negatives"
    | "steepness"
    | "tied"
    | "sumsContext"
    | "leastStep"
    | "threadCount"
    | "arenaBytes"
  > {
  readonly cbow: boolean;
  readonly window: number;
  readonly fixedWindow?: boolean;
  readonly wordCount: number;
  /** The input rows, if they are more than the words. */
  readonly inputCount?: number;
  /** For words with several input rows or frozen ones: see kernels/train/subwords.ts. */
  readonly parts?: Uint32Array;
  /** The highest id in the corpus. */
  readonly lastId: number;
  /** The most ids in one call of `trainSpan`. */
  readonly spanLength: number;
}

/** The engine's shape, with the room that kernels/train/windows.ts needs to make examples. */
export function trainerShapeOf(shape: WordShape): TrainerShape {
  const { cbow, window, fixedWindow = false, wordCount, inputCount = wordCount, parts, lastId, spanLength } = shape;
  const windowRowCount = parts ? 2 ** Math.ceil(Math.log2(2 * window + 2)) : 0;
  const mostParts =
    parts?.subarray(0, wordCount).reduce((most, start, word) => Math.max(most, parts[word + 1] - start), 0) ?? 0;
  return {
    ...shape,
    inputCount,
    outputCount: wordCount,
    mostInputs: Math.max(2 * window, mostParts),
    mostIds: spanLength,
    model: {
      variables: { cbow, window, fixedWindow, windowRowMask: windowRowCount - 1 },
      shared: { idTable: (lastId + 1) * 8, ...(parts && { partsTable: parts.byteLength }) },
      own: { windowRows: 2 * windowRowCount * rowBytesOf(shape), context: 2 * window * 4 },
    },
  };
}

/** A trainer whose examples are the windows of a text. */
export class WordTrainer extends Trainer {
  /** A row and a chance for each corpus id. */
  readonly idTable: Uint32Array;

  constructor(shape: WordShape) {
    super(trainerShapeOf(shape));
    this.idTable = this.region("idTable", 2 * (shape.lastId + 1));
    if (shape.parts) this.region("partsTable", shape.parts.length).set(shape.parts);
  }
}
