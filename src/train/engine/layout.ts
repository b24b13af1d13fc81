// Where the tables of a training run, and what each thread needs, lie in the kernel's memory.
import { ramLimit } from "../../runtime/arena.js";
import { MAX_MEMORY_BYTES, roundUp } from "../../runtime/kernels.js";
import { layOut, layOutPerThread } from "../../runtime/layout.js";

/** Five arrays of 1,200 entries: see kernels/train/targets.ts. */
const MOST_TARGETS = 1200;
const TARGETS_BYTES = 5 * 4 * MOST_TARGETS;
/** See kernels/train/hierarchical.ts. */
const PATH_CACHE_BYTES = 256 * 720 + 32;
/** The rows that each thread keeps a copy of take most of the writes in natural text. */
const MOST_HOT_ROWS = 4096;
const MOST_HOT_BYTES = 64e6;
/** Large enough that neighbouring examples get different negatives, and small enough to stay in the cache. */
const POOL_PER_NEGATIVE = 48;
/** The kernel keeps the addresses of the top of the Huffman tree. */
const FEWEST_RESIDENT_ROWS = 8;

export interface TrainerShape {
  readonly dim: number;
  /** Rows of the input table, the most used first. */
  readonly inputCount: number;
  /** Labels, the most frequent first. */
  readonly outputCount: number;
  /** The loss: hierarchical softmax, or else negative sampling with so many negatives for each label. */
  readonly hierarchical: boolean;
  readonly negatives: number;
  /** Given for hyperbolic space: see kernels/train/hyperbolic.ts. */
  readonly steepness?: number;
  /** Whether the input rows serve as the targets too, so that there is no output table. */
  readonly tied?: boolean;
  /** Whether the input rows of a step share its gradient, where each would otherwise get all of it. */
  readonly sumsContext?: boolean;
  /** Steps below this share of the rate are taken at random: see kernels/train/small-steps.ts. 0 takes all. */
  readonly leastStep?: number;
  /** The most input rows in one step. */
  readonly mostInputs: number;
  /** The size of each thread's buffer for what its examples are made from. */
  readonly mostIds: number;
  readonly threadCount: number;
  /** The most that the kernel's memory may take. The rarest rows of larger tables stay outside it. */
  readonly arenaBytes?: number;
  /** What a kernel that makes examples needs: its variables, and its regions in bytes. */
  readonly model?: {
    readonly variables: Record<string, number | boolean>;
    readonly shared: Record<string, number>;
    readonly own: Record<string, number>;
  };
}

/** Rows are padded with zeros to a multiple of four numbers. */
export function rowBytesOf({ dim, steepness }: Pick<TrainerShape, "dim" | "steepness">): number {
  return roundUp(dim, 4) * 4 + (steepness ? 16 : 0);
}

/** With the first `residentCount` rows of each table in the memory. */
function layOutRows(shape: TrainerShape, residentCount: number) {
  const { inputCount, outputCount, hierarchical, negatives, tied, threadCount, mostInputs, model } = shape;
  const rowBytes = rowBytesOf(shape);
  const mostHot = Math.min(
    (inputCount > outputCount ? 4 : 1) * MOST_HOT_ROWS,
    Math.floor(MOST_HOT_BYTES / (4 * threadCount * rowBytes)),
  );
  const hotCount = threadCount === 1 ? 0 : Math.min(inputCount, outputCount, residentCount, mostHot);
  const poolSize = 2 ** Math.ceil(Math.log2(POOL_PER_NEGATIVE * Math.max(5, negatives)));
  // Half of a cache's slots hold all the rows of one step.
  const cacheBytes = (count: number, mostListed: number) => (count > residentCount ? 4 * mostListed * rowBytes : 0);
  const cacheSizes = {
    inputCache: cacheBytes(inputCount, Math.max(256, mostInputs)),
    outputCache: cacheBytes(outputCount, MOST_TARGETS),
  };
  const shared = layOut<string>({
    inputTable: Math.min(inputCount, residentCount) * rowBytes,
    outputTable: tied ? 0 : Math.min(outputCount, residentCount) * rowBytes,
    lossTable: outputCount * 8,
    inputUpdates: hotCount * 4,
    outputUpdates: hotCount * 4,
    rowLocks: hotCount * 4,
    ...model?.shared,
  });
  const own = {
    // Each copy is followed by the rows as they were at the last exchange.
    hotInputs: 2 * hotCount * rowBytes,
    hotOutputs: tied ? 0 : 2 * hotCount * rowBytes,
    hidden: rowBytes,
    inputs: mostInputs * 4,
    targets: TARGETS_BYTES,
    negativePool: poolSize * 4,
    pathCache: hierarchical ? PATH_CACHE_BYTES : 0,
    ids: shape.mostIds * 4,
    ...cacheSizes,
    ...model?.own,
  };
  const perThread = layOutPerThread(own, threadCount, shared.end);
  if (tied) {
    shared.addresses.outputTable = shared.addresses.inputTable;
    for (const thread of perThread.threads) thread.hotOutputs = thread.hotInputs;
  }
  return { sizes: { rowBytes, hotCount, poolSize, residentCount }, cacheSizes, tables: shared.addresses, ...perThread };
}

/** Keeps as many rows in the memory as fit. If not even the fewest do, `end` is past the limit. */
export function layOutTables(shape: TrainerShape) {
  const { inputCount, outputCount, arenaBytes = MAX_MEMORY_BYTES } = shape;
  const whole = layOutRows(shape, Math.max(inputCount, outputCount));
  if (whole.end <= arenaBytes) return whole;
  let [fitting, tooMany] = [FEWEST_RESIDENT_ROWS, whole.sizes.residentCount];
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (layOutRows(shape, middle).end <= arenaBytes) fitting = middle;
    else tooMany = middle;
  }
  return layOutRows(shape, fitting);
}

/** The bytes that a run needs, and the limit that bears on them. */
export function trainerSize(shape: TrainerShape): { needed: number; limit: number } {
  const { end, sizes } = layOutTables(shape);
  const outside = (count: number) => Math.max(0, count - sizes.residentCount) * sizes.rowBytes;
  const needed = end + outside(shape.inputCount) + (shape.tied ? 0 : outside(shape.outputCount));
  return { needed, limit: end > MAX_MEMORY_BYTES ? MAX_MEMORY_BYTES : ramLimit() };
}
