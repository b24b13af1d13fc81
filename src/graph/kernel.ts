import { InputError } from "../errors.js";
import { arenaLimit, createArena } from "../runtime/arena.js";
import { instantiate, roundUp } from "../runtime/kernels.js";
import { layOut, layOutPerThread } from "../runtime/layout.js";
import { defineTask } from "../runtime/pool.js";
import { byteSize, counted } from "../wording.js";

export const NO_NODE = 0xffffffff;
const PAIR_BYTES = 40;
const BALL_BYTES = 24;

interface GraphKernel {
  rankSum: WebAssembly.Global;
  precisionSum: WebAssembly.Global;
  pointsVisited: WebAssembly.Global;
  seedRandom(seed: number, job: number): void;
  trainQueries(first: number, end: number, rate: number): void;
  moveSubtrees(rate: number, epoch: number): void;
  settlePoints(): void;
  buildBalls(): void;
  rankQueries(first: number, end: number): void;
}

/** What the kernels read about a graph. Tables of lists are those of `NodeLists`. */
export interface GraphTables {
  /** The nodes that each node should lie near. */
  readonly positives: Uint32Array;
  /** The nodes to train or to rank, in order. */
  readonly queries: Uint32Array;
  /** Children, or neighbours: where to look for hard negatives. */
  readonly links?: Uint32Array;
  /** One parent for each node, numbered before it, or `NO_NODE`. */
  readonly parents?: Uint32Array;
  /** 1 for a node that must not move. */
  readonly frozen?: Uint8Array;
  /** The share of its parent's cap that a node has to move in. Only `moveSubtrees` needs them. */
  readonly spacings?: Float64Array;
  /** The positives to rank. Only ranking needs them. */
  readonly scored?: Uint32Array;
}

export interface Sampling {
  /** How many of its nearest negatives a node remembers, and how many candidates it tries at each step. */
  readonly hardNegativeCount: number;
  readonly candidateCount: number;
  readonly uniformCount: number;
  /** The factor on distances in the softmax: a power of two. */
  readonly sharpness: number;
  /** Whether positives pull harder the farther they lie behind the nearest negative. This favours the mean rank. */
  readonly urgent: boolean;
  /** Whether positives must also be nearer than the origin, and negatives farther. */
  readonly anchored: boolean;
}

export interface GraphShape {
  readonly hyperbolic: boolean;
  readonly nodeCount: number;
  readonly dim: number;
  /** The most positives that one node has. */
  readonly longestList: number;
  readonly threadCount: number;
  /** Absent if the points are only ranked. */
  readonly sampling?: Sampling;
}

/** All that one thread needs. It can be sent to a worker. */
export interface GraphThread {
  readonly memory: WebAssembly.Memory;
  readonly variables: object;
}

/** Points in float64 with the tables of their graph, in one memory that all threads share. */
export class GraphArena {
  readonly threads: GraphThread[];
  /** For the steps that one thread takes alone. */
  readonly kernel: GraphKernel;
  readonly queries: Uint32Array;
  readonly #points: Float64Array;
  readonly #dim: number;
  readonly #stride: number;

  constructor({ hyperbolic, nodeCount, dim, longestList, threadCount, sampling }: GraphShape, tables: GraphTables) {
    const coordinateBytes = roundUp(dim, 2) * 8;
    const tableBytes = (nodeCount + 1) * (coordinateBytes + 16);
    const given = Object.entries(tables) as [keyof GraphTables, ArrayBufferView][];
    const shared = layOut({
      ...(Object.fromEntries(given.map(([name, table]) => [name, table.byteLength])) as Record<
        keyof GraphTables,
        number
      >),
      points: tableBytes,
      hardNegatives: nodeCount * (sampling?.hardNegativeCount ?? 0) * 4,
      moments: tables.spacings ? nodeCount * (coordinateBytes + 32) : 0,
      gradientTables: sampling ? threadCount * tableBytes : 0,
      balls: tables.scored ? nodeCount * BALL_BYTES : 0,
    });
    const mostPairs = longestList + (sampling ? sampling.hardNegativeCount + sampling.uniformCount + 2 : 0);
    const own = layOutPerThread(
      { marks: nodeCount, pairs: mostPairs * PAIR_BYTES, scratch: coordinateBytes },
      threadCount,
      shared.end,
    );
    if (own.end > arenaLimit()) {
      const sizes = `need ${byteSize(own.end)}, and the limit here is ${byteSize(arenaLimit())}`;
      throw new InputError(
        `${counted(nodeCount, "node")} in ${counted(dim, "dimension")} ${sizes}. Lower \`dim\` or \`threads\`.`,
        { code: "OVER_LIMIT", limit: arenaLimit(), found: own.end },
      );
    }

    const memory = createArena(own.end);
    const { addresses } = shared;
    const bytes = new Uint8Array(memory.buffer);
    for (const [name, table] of given)
      bytes.set(new Uint8Array(table.buffer, table.byteOffset, table.byteLength), addresses[name]);
    bytes.fill(0xff, addresses.hardNegatives, addresses.moments);
    const common = {
      hyperbolic,
      nodeCount,
      coordinateBytes,
      gradientTableCount: threadCount,
      ...sampling,
      ...addresses,
    };
    this.threads = own.threads.map((thread, index) => ({
      memory,
      variables: { ...common, ...thread, gradients: addresses.gradientTables + index * tableBytes },
    }));
    this.kernel = openGraphKernel(this.threads[0]);
    this.queries = new Uint32Array(memory.buffer, addresses.queries, tables.queries.length);
    this.#points = new Float64Array(memory.buffer, addresses.points, tableBytes / 8);
    this.#dim = dim;
    this.#stride = coordinateBytes / 8 + 2;
  }

  /** A view of a node's coordinates. Call `settlePoints` after writing to any. */
  point(node: number): Float64Array {
    return this.#points.subarray(node * this.#stride, node * this.#stride + this.#dim);
  }
}

function openGraphKernel({ memory, variables }: GraphThread): GraphKernel {
  return instantiate<GraphKernel>("graph", memory, variables);
}

/** A range of the queries. */
interface GraphJob {
  readonly thread: GraphThread;
  readonly first: number;
  readonly end: number;
}

export function trainQueries({
  thread,
  first,
  end,
  rate,
  seed,
  number,
}: GraphJob & Record<"rate" | "seed" | "number", number>): void {
  const kernel = openGraphKernel(thread);
  kernel.seedRandom(seed, number);
  kernel.trainQueries(first, end, rate);
}

export function rankQueries({ thread, first, end }: GraphJob): Record<"ranks" | "precisions" | "visited", number> {
  const kernel = openGraphKernel(thread);
  kernel.rankQueries(first, end);
  return { ranks: kernel.rankSum.value, precisions: kernel.precisionSum.value, visited: kernel.pointsVisited.value };
}

export const trainQueriesTask = defineTask(import.meta.url, trainQueries);
export const rankQueriesTask = defineTask(import.meta.url, rankQueries);
