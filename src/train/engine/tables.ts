import { instantiate, roundUp } from "../../runtime/kernels.js";
import { layOut, layOutPerThread } from "../../runtime/layout.js";
import { arenaLimit, createArena } from "../../runtime/memory.js";

/** Five arrays of 1,200 entries: see kernels/train/targets.ts. */
const TARGETS_BYTES = 24000;
/** The rows that each thread keeps a copy of take most of the writes in natural text. */
const MOST_HOT_ROWS = 4096;
const MOST_HOT_BYTES = 64e6;
/** Large enough that neighbouring words get different negatives, and small enough to stay in the cache. */
const POOL_PER_NEGATIVE = 48;

export interface TrainerShape {
  readonly cbow: boolean;
  readonly hierarchical: boolean;
  /** Given for skip-gram in hyperbolic space: see kernels/train/hyperbolic.ts. */
  readonly steepness?: number;
  /** Whether the input rows serve as the targets too, so that there is no output table. */
  readonly tied?: boolean;
  readonly fixedWindow?: boolean;
  readonly sumsContext?: boolean;
  /** For words with several input rows or frozen ones: see kernels/train/subwords.ts. */
  readonly parts?: Uint32Array;
  /** The input rows, if they are more than the words. */
  readonly inputCount?: number;
  readonly dim: number;
  readonly window: number;
  readonly negatives: number;
  readonly wordCount: number;
  /** The highest id in the corpus. */
  readonly lastId: number;
  /** The most ids in one call of `trainSpan`. */
  readonly spanLength: number;
  /** How many threads will train. */
  readonly threadCount: number;
}

/** All that one thread needs to train. It can be sent to a worker. */
export interface TrainerThread {
  readonly memory: WebAssembly.Memory;
  readonly variables: Record<string, number | boolean>;
  readonly ids: number;
  readonly spanLength: number;
}

interface TrainKernel {
  loss: WebAssembly.Global;
  decisions: WebAssembly.Global;
  predictions: WebAssembly.Global;
  seedRandom(seed: number, job: number): void;
  startJob(seed: number, job: number): void;
  trainSpan(ids: number, count: number, rate: number): void;
  exchangeHotRows(spans: number, rate: number): void;
  randomizeRows(rows: number, count: number, dim: number, bound: number): void;
}

function plan(shape: TrainerShape) {
  const {
    steepness,
    tied,
    parts,
    dim,
    window,
    negatives,
    wordCount,
    inputCount = wordCount,
    lastId,
    spanLength,
    threadCount,
  } = shape;
  const windowRowCount = parts ? 2 ** Math.ceil(Math.log2(2 * window + 2)) : 0;
  const mostParts =
    parts?.subarray(0, wordCount).reduce((most, start, word) => Math.max(most, parts[word + 1] - start), 0) ?? 0;
  const rowBytes = roundUp(dim, 4) * 4 + (steepness ? 16 : 0);
  const hotCount =
    threadCount === 1
      ? 0
      : Math.min(
          wordCount,
          (inputCount > wordCount ? 4 : 1) * MOST_HOT_ROWS,
          Math.floor(MOST_HOT_BYTES / (4 * threadCount * rowBytes)),
        );
  const poolSize = 2 ** Math.ceil(Math.log2(POOL_PER_NEGATIVE * Math.max(5, negatives)));
  const shared = layOut({
    inputTable: inputCount * rowBytes,
    outputTable: tied ? 0 : wordCount * rowBytes,
    idTable: (lastId + 1) * 8,
    lossTable: wordCount * 8,
    partsTable: parts?.byteLength ?? 0,
    inputUpdates: hotCount * 4,
    outputUpdates: hotCount * 4,
  });
  const own = {
    // Each copy is followed by the rows as they were at the last exchange.
    hotInputs: 2 * hotCount * rowBytes,
    hotOutputs: tied ? 0 : 2 * hotCount * rowBytes,
    hidden: rowBytes,
    windowRows: 2 * windowRowCount * rowBytes,
    inputs: Math.max(2 * window, mostParts) * 4,
    targets: TARGETS_BYTES,
    negativePool: poolSize * 4,
    ids: spanLength * 4,
  };
  const perThread = layOutPerThread(own, threadCount, shared.end);
  if (!parts) shared.addresses.partsTable = 0;
  if (tied) {
    shared.addresses.outputTable = shared.addresses.inputTable;
    for (const thread of perThread.threads) thread.hotOutputs = thread.hotInputs;
  }
  return {
    sizes: { rowBytes, hotCount, poolSize, windowRowMask: windowRowCount - 1 },
    tables: shared.addresses,
    ...perThread,
  };
}

/** The tables of one training run, in one memory that all threads share. The caller fills them. */
export class Trainer {
  readonly threads: TrainerThread[];
  /** Rows are padded with zeros to a multiple of four numbers. */
  readonly inputTable: Float32Array;
  readonly outputTable: Float32Array;
  /** A row and a chance for each corpus id. */
  readonly idTable: Uint32Array;
  /** The alias table of noise words, or the Huffman tree. */
  readonly lossTable: Uint32Array;
  /** For each row that threads may keep a copy of, the decisions that one span makes with it. */
  readonly inputUpdates: Float32Array;
  readonly outputUpdates: Float32Array;
  readonly #shape: TrainerShape;
  readonly #stride: number;

  static size(shape: TrainerShape): { needed: number; limit: number } {
    return { needed: plan(shape).end, limit: arenaLimit() };
  }

  constructor(shape: TrainerShape) {
    const {
      cbow,
      hierarchical,
      fixedWindow = false,
      sumsContext = false,
      parts,
      steepness = 0,
      window,
      negatives,
      wordCount,
      spanLength,
    } = shape;
    const { sizes, tables, threads, end } = plan(shape);
    const memory = createArena(end);
    const floats = (address: number, count: number) => new Float32Array(memory.buffer, address, count);
    this.#shape = shape;
    this.#stride = sizes.rowBytes / 4;
    if (parts) new Uint32Array(memory.buffer, tables.partsTable, parts.length).set(parts);
    this.inputTable = floats(tables.inputTable, ((shape.inputCount ?? wordCount) * sizes.rowBytes) / 4);
    this.outputTable = floats(tables.outputTable, (wordCount * sizes.rowBytes) / 4);
    this.idTable = new Uint32Array(memory.buffer, tables.idTable, 2 * (shape.lastId + 1));
    this.lossTable = new Uint32Array(memory.buffer, tables.lossTable, 2 * wordCount);
    this.inputUpdates = floats(tables.inputUpdates, sizes.hotCount);
    this.outputUpdates = floats(tables.outputUpdates, sizes.hotCount);
    const common = {
      cbow,
      hierarchical,
      fixedWindow,
      sumsContext,
      steepness,
      window,
      negatives,
      wordCount,
      threads: threads.length,
      ...sizes,
      ...tables,
    };
    this.threads = threads.map(({ ids, ...own }) => ({ memory, variables: { ...common, ...own }, ids, spanLength }));
  }

  /** Fills the rows of a table within ±1/dim, as gensim starts its input rows. A row with a key depends on that alone. */
  randomize(table: Float32Array, seed: number, keys: Iterable<readonly [row: number, key: number]> = []): void {
    const { kernel } = openTrainKernel(this.threads[0]);
    const { dim } = this.#shape;
    kernel.startJob(seed, table === this.inputTable ? -1 : -2);
    kernel.randomizeRows(table.byteOffset, table.length / this.#stride, dim, 1 / dim);
    for (const [row, key] of keys) {
      kernel.seedRandom(seed, key);
      kernel.randomizeRows(this.row(table, row).byteOffset, 1, dim, 1 / dim);
    }
  }

  /** A view of a row, without its padding. */
  row(table: Float32Array, row: number): Float32Array {
    return table.subarray(row * this.#stride, row * this.#stride + this.#shape.dim);
  }

  /** Gives each thread its copy of the first `hotCount` rows. The last step before training. */
  copyHotRows(hotCount: number): void {
    for (const thread of this.threads) {
      thread.variables.hotCount = hotCount;
      openTrainKernel(thread).kernel.exchangeHotRows(Infinity, 1);
    }
  }
}

/** The kernel of a thread on the calling thread, and the buffer that takes a span's ids. */
export function openTrainKernel({ memory, variables, ids, spanLength }: TrainerThread) {
  return {
    kernel: instantiate<TrainKernel>("train", memory, variables),
    ids: new Uint32Array(memory.buffer, ids, spanLength),
  };
}
