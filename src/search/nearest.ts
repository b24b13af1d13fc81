import { tileRows } from "../math/products.js";
import { roundUp, setVariables } from "../runtime/kernels.js";
import { algebra } from "../runtime/scratch.js";
import type { Rows } from "../storage/rows.js";

/** Rows of float32 that can be visited in order. */
export type Tiled = Pick<Rows, "dim" | "rowCount" | "tiles">;

/** Query i's results stand at i·top to (i + 1)·top, the best first. */
export interface Ranking {
  readonly top: number;
  readonly rows: Uint32Array;
  readonly scores: Float32Array;
}

/** The kernels pad rows with zeros to this many bytes. */
export function unitBytesOf(dim: number): number {
  return 4 * roundUp(dim, 16);
}

/**
 * For each query, the `most` rows with the highest cosine, less the row's penalty if there are any. Exact.
 * See kernels/algebra/nearest.ts.
 */
export function rankByCosine(matrix: Tiled, queries: Float32Array, most: number, penalties?: Float32Array): Ranking {
  const { dim } = matrix;
  const scratch = algebra();
  const [queryCount, top, unitBytes] = [queries.length / dim, Math.min(most, matrix.rowCount), unitBytesOf(dim)];
  const tileSize = roundUp(tileRows(dim), 32);
  const results = queryCount * top;
  const { tile, tilePenalties, given, rows, scores, ...regions } = scratch.reserve({
    tile: 4 * tileSize * dim,
    tilePenalties: 4 * tileSize,
    given: queries.byteLength,
    rows: 4 * results,
    scores: 4 * results,
    unitQueries: queryCount * unitBytes,
    packedQueries: (roundUp(queryCount, 4) * unitBytes) / 2,
    unitRows: 32 * unitBytes,
    packedRows: 16 * unitBytes,
    thresholds: 4 * roundUp(queryCount, 4),
    heaps: 8 * results,
  });
  const { kernel } = scratch;
  setVariables(kernel, { dim, unitBytes, queryCount, top, ...regions });
  scratch.put(queries, given);
  scratch.floats(tilePenalties, tileSize).fill(0);
  kernel.startSearch(given);
  for (const { first, values } of matrix.tiles(tileSize)) {
    scratch.put(values, tile);
    if (penalties) scratch.put(penalties.subarray(first, first + tileSize), tilePenalties);
    kernel.searchRows(tile, values.length / dim, first, tilePenalties);
  }
  kernel.finishSearch(rows, scores);
  const found = new Uint32Array(scratch.bytes.buffer, rows, results);
  return { top, rows: found.slice(), scores: scratch.floats(scores, results).slice() };
}
