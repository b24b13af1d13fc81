// The tables of one training run, in one memory that all threads share. The step knows nothing of where examples come from.
import { arenaLimit, createArena } from "../../runtime/arena.js";
import { instantiate, roundUp } from "../../runtime/kernels.js";
import { layOut, layOutPerThread } from "../../runtime/layout.js";

/** Five arrays of 1,200 entries: see kernels/train/targets.ts. */
const TARGETS_BYTES = 24000;
/** The rows that each thread keeps a copy of take most of the writes in natural text. */
const MOST_HOT_ROWS = 4096;
const MOST_HOT_BYTES = 64e6;
/** Large enough that neighbouring examples get different negatives, and small enough to stay in the cache. */
const POOL_PER_NEGATIVE = 48;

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
  /** The most input rows in one step. */
  readonly mostInputs: number;
  /** The size of each thread's buffer for what its examples are made from. */
  readonly mostIds: number;
  readonly threadCount: number;
  /** What a kernel that makes examples needs: its variables, and its regions in bytes. */
  readonly model?: {
    readonly variables: Record<string, number | boolean>;
    readonly shared: Record<string, number>;
    readonly own: Record<string, number>;
  };
}

/** All that one thread needs to train. It can be sent to a worker. */
export interface TrainerThread {
  readonly memory: WebAssembly.Memory;
  readonly variables: Record<string, number | boolean>;
  readonly ids: number;
  readonly mostIds: number;
}

interface TrainKernel {
  loss: WebAssembly.Global;
  decisions: WebAssembly.Global;
  predictions: WebAssembly.Global;
  seedRandom(seed: number, job: number): void;
  startJob(seed: number, job: number): void;
  trainExample(rows: number, rowCount: number, labels: number, labelCount: number, rate: number): void;
  trainSpan(ids: number, count: number, rate: number): void;
  exchangeHotRows(spans: number, rate: number): void;
  randomizeRows(rows: number, count: number, dim: number, bound: number): void;
}

/** Rows are padded with zeros to a multiple of four numbers. */
export function rowBytesOf({ dim, steepness }: Pick<TrainerShape, "dim" | "steepness">): number {
  return roundUp(dim, 4) * 4 + (steepness ? 16 : 0);
}

function layOutTables(shape: TrainerShape) {
  const { inputCount, outputCount, negatives, tied, threadCount, model } = shape;
  const rowBytes = rowBytesOf(shape);
  const mostHot = Math.min(
    (inputCount > outputCount ? 4 : 1) * MOST_HOT_ROWS,
    Math.floor(MOST_HOT_BYTES / (4 * threadCount * rowBytes)),
  );
  const hotCount = threadCount === 1 ? 0 : Math.min(inputCount, outputCount, mostHot);
  const poolSize = 2 ** Math.ceil(Math.log2(POOL_PER_NEGATIVE * Math.max(5, negatives)));
  const shared = layOut<string>({
    inputTable: inputCount * rowBytes,
    outputTable: tied ? 0 : outputCount * rowBytes,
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
    inputs: shape.mostInputs * 4,
    targets: TARGETS_BYTES,
    negativePool: poolSize * 4,
    ids: shape.mostIds * 4,
    ...model?.own,
  };
  const perThread = layOutPerThread(own, threadCount, shared.end);
  if (tied) {
    shared.addresses.outputTable = shared.addresses.inputTable;
    for (const thread of perThread.threads) thread.hotOutputs = thread.hotInputs;
  }
  return { sizes: { rowBytes, hotCount, poolSize }, tables: shared.addresses, ...perThread };
}

export function trainerSize(shape: TrainerShape): { needed: number; limit: number } {
  return { needed: layOutTables(shape).end, limit: arenaLimit() };
}

/** The caller fills the tables. */
export class Trainer {
  readonly threads: TrainerThread[];
  readonly inputTable: Float32Array;
  readonly outputTable: Float32Array;
  /** The alias table of negatives, or the Huffman tree. */
  readonly lossTable: Uint32Array;
  /** For each row that threads may keep a copy of, the decisions that one span makes with it. */
  readonly inputUpdates: Float32Array;
  readonly outputUpdates: Float32Array;
  readonly #dim: number;
  readonly #stride: number;
  readonly #addresses: Record<string, number>;

  constructor(shape: TrainerShape) {
    const { inputCount, outputCount, hierarchical, negatives, sumsContext = false, steepness = 0, mostIds } = shape;
    const { sizes, tables, threads, end } = layOutTables(shape);
    const memory = createArena(end);
    const floats = (address: number, count: number) => new Float32Array(memory.buffer, address, count);
    this.#dim = shape.dim;
    this.#stride = sizes.rowBytes / 4;
    this.#addresses = tables;
    this.inputTable = floats(tables.inputTable, inputCount * this.#stride);
    this.outputTable = floats(tables.outputTable, outputCount * this.#stride);
    this.lossTable = this.region("lossTable", 2 * outputCount);
    this.inputUpdates = floats(tables.inputUpdates, sizes.hotCount);
    this.outputUpdates = floats(tables.outputUpdates, sizes.hotCount);
    const settings = { hierarchical, negatives, sumsContext, steepness, outputCount, threads: threads.length };
    const common = { ...settings, ...sizes, ...tables, ...shape.model?.variables };
    this.threads = threads.map(({ ids, ...own }) => ({ memory, variables: { ...common, ...own }, ids, mostIds }));
  }

  /** A view of a shared region. */
  region(name: string, length: number): Uint32Array {
    return new Uint32Array(this.inputTable.buffer, this.#addresses[name], length);
  }

  /** Fills the rows of a table within ±1/dim, as gensim starts its input rows. A row with a key depends on that alone. */
  randomize(table: Float32Array, seed: number, keys: Iterable<readonly [row: number, key: number]> = []): void {
    const { kernel } = openTrainKernel(this.threads[0]);
    const dim = this.#dim;
    kernel.startJob(seed, table === this.inputTable ? -1 : -2);
    kernel.randomizeRows(table.byteOffset, table.length / this.#stride, dim, 1 / dim);
    for (const [row, key] of keys) {
      kernel.seedRandom(seed, key);
      kernel.randomizeRows(this.row(table, row).byteOffset, 1, dim, 1 / dim);
    }
  }

  /** A view of a row, without its padding. */
  row(table: Float32Array, row: number): Float32Array {
    return table.subarray(row * this.#stride, row * this.#stride + this.#dim);
  }

  /** Gives each thread its copy of the first `hotCount` rows. The last step before training. */
  copyHotRows(hotCount: number): void {
    for (const thread of this.threads) {
      thread.variables.hotCount = hotCount;
      openTrainKernel(thread).kernel.exchangeHotRows(Infinity, 1);
    }
  }
}

/** The kernel of a thread on the calling thread, and its buffer of ids. */
export function openTrainKernel({ memory, variables, ids, mostIds }: TrainerThread) {
  return {
    kernel: instantiate<TrainKernel>("train", memory, variables),
    ids: new Uint32Array(memory.buffer, ids, mostIds),
  };
}
