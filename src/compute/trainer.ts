import { arenaLimit, createArena } from "./arena.js";
import { instantiate, roundUp } from "./kernels.js";
import { layOut, layOutLanes } from "./layout.js";

/** Five arrays of 1,200 entries: see kernels/train/answers.ts. */
const ANSWERS_BYTES = 24000;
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
  /** Whether words answer with their input rows, so that there is no output table. */
  readonly tied?: boolean;
  readonly dim: number;
  readonly window: number;
  readonly negatives: number;
  readonly wordCount: number;
  /** The highest id in the corpus. */
  readonly lastId: number;
  /** The most ids in one call of `trainSpan`. */
  readonly spanLength: number;
  /** How many threads will train. */
  readonly lanes: number;
}

/** All that one thread needs to train. It can be sent to a worker. */
export interface TrainerLane {
  readonly memory: WebAssembly.Memory;
  readonly variables: Record<string, number | boolean>;
  readonly ids: number;
  readonly spanLength: number;
}

interface TrainKernel {
  loss: WebAssembly.Global;
  decisions: WebAssembly.Global;
  predictions: WebAssembly.Global;
  startJob(seed: number, job: number): void;
  trainSpan(ids: number, count: number, rate: number): void;
  exchangeHotRows(spans: number, rate: number): void;
  randomizeRows(rows: number, count: number, dim: number, bound: number): void;
}

function plan({ steepness, tied, dim, window, negatives, wordCount, lastId, spanLength, lanes }: TrainerShape) {
  const rowBytes = roundUp(dim, 4) * 4 + (steepness ? 16 : 0);
  const hotCount =
    lanes === 1 ? 0 : Math.min(wordCount, MOST_HOT_ROWS, Math.floor(MOST_HOT_BYTES / (4 * lanes * rowBytes)));
  const poolSize = 2 ** Math.ceil(Math.log2(POOL_PER_NEGATIVE * Math.max(5, negatives)));
  const shared = layOut({
    inputTable: wordCount * rowBytes,
    outputTable: tied ? 0 : wordCount * rowBytes,
    idTable: (lastId + 1) * 8,
    lossTable: wordCount * 8,
    inputTraffic: hotCount * 4,
    outputTraffic: hotCount * 4,
  });
  const own = {
    // Each copy is followed by the rows as they were at the last exchange.
    hotInputs: 2 * hotCount * rowBytes,
    hotOutputs: tied ? 0 : 2 * hotCount * rowBytes,
    hidden: rowBytes,
    inputs: 2 * window * 4,
    answers: ANSWERS_BYTES,
    noisePool: poolSize * 4,
    ids: spanLength * 4,
  };
  const perThread = layOutLanes(own, lanes, shared.end);
  if (tied) {
    shared.addresses.outputTable = shared.addresses.inputTable;
    for (const lane of perThread.lanes) lane.hotOutputs = lane.hotInputs;
  }
  return { sizes: { rowBytes, hotCount, poolSize }, tables: shared.addresses, ...perThread };
}

/** The tables of one training run, in one memory that all threads share. The caller fills them. */
export class Trainer {
  readonly lanes: TrainerLane[];
  /** Rows are padded with zeros to a multiple of four numbers. */
  readonly inputTable: Float32Array;
  readonly outputTable: Float32Array;
  /** A row and a chance for each corpus id. */
  readonly idTable: Uint32Array;
  /** The alias table of noise words, or the Huffman tree. */
  readonly lossTable: Uint32Array;
  /** For each row that threads may keep a copy of, the decisions that one span makes with it. */
  readonly inputTraffic: Float32Array;
  readonly outputTraffic: Float32Array;
  readonly #shape: TrainerShape;

  static size(shape: TrainerShape): { needed: number; limit: number } {
    return { needed: plan(shape).end, limit: arenaLimit() };
  }

  constructor(shape: TrainerShape) {
    const { cbow, hierarchical, steepness = 0, window, negatives, wordCount, spanLength } = shape;
    const { sizes, tables, lanes, end } = plan(shape);
    const memory = createArena(end);
    const floats = (address: number, count: number) => new Float32Array(memory.buffer, address, count);
    this.#shape = shape;
    this.inputTable = floats(tables.inputTable, (wordCount * sizes.rowBytes) / 4);
    this.outputTable = floats(tables.outputTable, this.inputTable.length);
    this.idTable = new Uint32Array(memory.buffer, tables.idTable, 2 * (shape.lastId + 1));
    this.lossTable = new Uint32Array(memory.buffer, tables.lossTable, 2 * wordCount);
    this.inputTraffic = floats(tables.inputTraffic, sizes.hotCount);
    this.outputTraffic = floats(tables.outputTraffic, sizes.hotCount);
    const common = {
      cbow,
      hierarchical,
      steepness,
      window,
      negatives,
      wordCount,
      threads: lanes.length,
      ...sizes,
      ...tables,
    };
    this.lanes = lanes.map(({ ids, ...own }) => ({ memory, variables: { ...common, ...own }, ids, spanLength }));
  }

  /** Fills the rows of a table within ±1/dim, as gensim starts its input rows. */
  randomize(table: Float32Array, seed: number): void {
    const { kernel } = openLane(this.lanes[0]);
    const { dim, wordCount } = this.#shape;
    kernel.startJob(seed, table === this.inputTable ? -1 : -2);
    kernel.randomizeRows(table.byteOffset, wordCount, dim, 1 / dim);
  }

  /** Gives each thread its copy of the first `hotCount` rows. The last step before training. */
  copyHotRows(hotCount: number): void {
    for (const lane of this.lanes) {
      lane.variables.hotCount = hotCount;
      openLane(lane).kernel.exchangeHotRows(Infinity, 1);
    }
  }

  /** Ends training and returns the input rows, closed up in place: a copy would raise the peak memory by half. */
  takeVectors(): Float32Array {
    const { dim, wordCount } = this.#shape;
    const stride = this.inputTable.length / wordCount;
    for (let row = 1; stride > dim && row < wordCount; row++)
      this.inputTable.copyWithin(row * dim, row * stride, row * stride + dim);
    return this.inputTable.subarray(0, wordCount * dim);
  }
}

/** The kernel of a lane on the calling thread, and the buffer that takes a span's ids. */
export function openLane({ memory, variables, ids, spanLength }: TrainerLane) {
  return {
    kernel: instantiate<TrainKernel>("train", memory, variables),
    ids: new Uint32Array(memory.buffer, ids, spanLength),
  };
}
