// The cosines of one query with all rows, each within a known error. See kernels/algebra/int8-copy.ts.

import { tileRows } from "../math/products.js";
import { roundUp, setVariables } from "../runtime/kernels.js";
import { type AlgebraKernel, algebra, Scratch } from "../runtime/scratch.js";
import { type Tiled, unitBytesOf } from "./nearest.js";

/** Row `first + i` has a cosine within `errors[i] + slack` of `cosines[query][i]`. Valid until the next is taken. */
export interface Estimates {
  readonly first: number;
  readonly cosines: Float32Array[];
  readonly errors: Float32Array;
  readonly slack: number;
}

const SHARD_BYTES = 2 ** 30;
/** Scanned at a time, so that the estimates are still in the cache when they are read. */
const STRETCH_ROWS = 8192;

/** In float32, from the rows themselves. The queries have unit length. */
export function* estimateFromRows(matrix: Tiled, queries: readonly ArrayLike<number>[]): Generator<Estimates> {
  const { dim } = matrix;
  const scratch = algebra();
  const [unitBytes, size] = [unitBytesOf(dim), tileRows(dim)];
  const at = scratch.reserve({
    tile: 4 * size * dim,
    unitRows: unitBytes,
    queries: queries.length * unitBytes,
    out: 4 * queries.length * size,
  });
  setVariables(scratch.kernel, { dim, unitBytes, unitRows: at.unitRows });
  for (const [index, query] of queries.entries())
    scratch
      .floats(at.queries + index * unitBytes, unitBytes / 4)
      .fill(0)
      .set(query);
  const errors = new Float32Array(size);
  for (const { first, values } of matrix.tiles(size)) {
    const count = values.length / dim;
    scratch.put(values, at.tile);
    const cosines = queries.map((_, index) => {
      scratch.kernel.cosines(at.tile, count, at.queries + index * unitBytes, at.out + 4 * index * size);
      return scratch.floats(at.out + 4 * index * size, count);
    });
    yield { first, cosines, errors, slack: 1e-6 + 2e-8 * dim };
  }
}

function openShard(dim: number, first: number, count: number) {
  const scratch = new Scratch<AlgebraKernel>("algebra");
  const [unitBytes, padded] = [unitBytesOf(dim), roundUp(count, 4)];
  const at = scratch.reserve({
    tile: 4 * tileRows(dim) * dim,
    unitRows: unitBytes,
    query: unitBytes / 2,
    out: 4 * STRETCH_ROWS,
    scales: 4 * padded,
    errors: 4 * padded,
    bytes: (padded * unitBytes) / 4,
  });
  setVariables(scratch.kernel, { dim, unitBytes, unitRows: at.unitRows });
  return { scratch, at, first, count };
}

/** An int8 copy of a matrix, in as many memories as it needs. */
export class Int8Copy {
  readonly #dim: number;
  readonly #shards: ReturnType<typeof openShard>[] = [];

  constructor(matrix: Tiled) {
    const { dim, rowCount } = matrix;
    const [rowBytes, size] = [unitBytesOf(dim) / 4, tileRows(dim)];
    this.#dim = dim;
    for (const { first, values } of matrix.tiles(size)) {
      const count = values.length / dim;
      let shard = this.#shards.at(-1);
      if (!shard || first + count > shard.first + shard.count) {
        if (shard) shard.count = first - shard.first;
        shard = openShard(dim, first, Math.min(rowCount - first, Math.floor(SHARD_BYTES / rowBytes)));
        this.#shards.push(shard);
      }
      const { scratch, at } = shard;
      const row = first - shard.first;
      scratch.put(values, at.tile);
      scratch.kernel.quantizeRows(at.tile, count, at.bytes + row * rowBytes, at.scales + 4 * row, at.errors + 4 * row);
    }
  }

  /** The queries have unit length. */
  *estimate(queries: readonly ArrayLike<number>[]): Generator<Estimates> {
    const rowBytes = unitBytesOf(this.#dim) / 4;
    const rounded = queries.map((query) => Int16Array.from(query, (value) => Math.round(value * 32767)));
    const buffers = queries.map(() => new Float32Array(STRETCH_ROWS));
    const slack = 1e-5 + Math.sqrt(this.#dim) / 32767;
    for (const { scratch, at, first, count } of this.#shards) {
      for (let row = 0; row < count; row += STRETCH_ROWS) {
        const size = Math.min(STRETCH_ROWS, count - row);
        const cosines = rounded.map((query, index) => {
          scratch.put(query, at.query);
          scratch.kernel.estimateCosines(
            at.bytes + row * rowBytes,
            at.scales + 4 * row,
            roundUp(size, 4),
            at.query,
            at.out,
          );
          buffers[index].set(scratch.floats(at.out, size));
          return buffers[index].subarray(0, size);
        });
        yield { first: first + row, cosines, errors: scratch.floats(at.errors + 4 * row, size), slack };
      }
    }
  }
}
