// The tables of one training run, which all threads share. The step knows nothing of where examples come from.
import { createArena } from "../../runtime/arena.js";
import { allocateBlocks } from "../../storage/blocks.js";
import { DenseRows } from "../../storage/dense-rows.js";
import { openTrainKernel, type TrainerThread } from "./kernel.js";
import { layOutTables, type TrainerShape } from "./layout.js";

/** Twice this costs a point of accuracy on analogies. */
const LEAST_STEP = 0.25;

/** The caller fills the tables. */
export class Trainer {
  readonly dim: number;
  readonly threads: TrainerThread[];
  /** With the padding of each row. */
  readonly inputs: DenseRows;
  readonly outputs: DenseRows;
  /** The alias table of negatives, or the Huffman tree. */
  readonly lossTable: Uint32Array;
  /** For each row that threads may keep a copy of, the decisions that one span makes with it. */
  readonly inputUpdates: Float32Array;
  readonly outputUpdates: Float32Array;
  readonly #memory: WebAssembly.Memory;
  readonly #addresses: Record<string, number>;

  constructor(shape: TrainerShape) {
    const { inputCount, outputCount, hierarchical, negatives, mostIds } = shape;
    const { sumsContext = false, steepness = 0, leastStep = LEAST_STEP } = shape;
    const { sizes, cacheSizes, tables, threads, end } = layOutTables(shape);
    const memory = createArena(end);
    const floats = (address: number, count: number) => new Float32Array(memory.buffer, address, count);
    const width = sizes.rowBytes / 4;
    const tableAt = (address: number, count: number) => {
      const resident = Math.min(count, sizes.residentCount);
      return new DenseRows(width, [
        floats(address, resident * width),
        ...allocateBlocks(count - resident, width, Float32Array),
      ]);
    };
    this.dim = shape.dim;
    this.#memory = memory;
    this.#addresses = tables;
    this.inputs = tableAt(tables.inputTable, inputCount);
    this.outputs = shape.tied ? this.inputs : tableAt(tables.outputTable, outputCount);
    this.lossTable = this.region("lossTable", 2 * outputCount);
    this.inputUpdates = floats(tables.inputUpdates, sizes.hotCount);
    this.outputUpdates = floats(tables.outputUpdates, sizes.hotCount);
    const settings = { hierarchical, negatives, sumsContext, steepness, leastStep, outputCount };
    const common = { ...settings, threads: threads.length, ...sizes, ...tables, ...shape.model?.variables };
    this.threads = threads.map(({ ids, inputCache, outputCache, ...own }) => ({
      memory,
      variables: { ...common, ...own },
      ids: { address: ids, length: mostIds },
      tables: [
        { rows: this.inputs, cache: { address: inputCache, length: cacheSizes.inputCache / 4 } },
        { rows: this.outputs, cache: { address: outputCache, length: cacheSizes.outputCache / 4 } },
      ],
    }));
  }

  /** A view of a shared region. */
  region(name: string, length: number): Uint32Array {
    return new Uint32Array(this.#memory.buffer, this.#addresses[name], length);
  }

  /** A view of a row, without its padding. */
  row(table: DenseRows, row: number): Float32Array {
    return table.row(row).subarray(0, this.dim) as Float32Array;
  }

  /** Gives each thread its copy of the first `hotCount` rows. The last step before training. */
  copyHotRows(hotCount: number): void {
    for (const thread of this.threads) {
      thread.variables.hotCount = hotCount;
      openTrainKernel(thread).kernel.exchangeHotRows(Infinity, 1);
    }
  }
}
