import type { Vector } from "../math/vector.js";

export const MAX_DIM = 65536;
const CHUNK_VALUES = 2 ** 18;

export interface Tile<Values = Vector> {
  readonly first: number;
  readonly values: Values;
}

/**
 * The vectors of an embedding, however they are stored: `DenseRows`, `FileRows` or `QuantizedRows`. What they give is
 * for reading only. They can be sent to a worker, where `receiveRows` gives them their methods back.
 */
export interface Rows {
  readonly kind: "dense" | "file" | "quantized";
  readonly dim: number;
  readonly rowCount: number;
  row(index: number): Vector;
  /** All rows in order, at most `rows` at a time. A tile may be valid only until the next is taken. */
  tiles(rows: number): Iterable<Tile>;
  /** A view of the rows from `start` up to `end`. */
  slice(start: number, end: number): Rows;
}

/** Takes rows as a reader finds them. */
export interface RowStore {
  /** Appends up to `most` rows, at least one, and returns them to be filled in before the next call. */
  append(most: number): Vector;
  finish(): Rows;
}

/** Tiles of a good size to write or to convert. */
export function chunkTiles(matrix: Rows, size = CHUNK_VALUES): Iterable<Tile> {
  return matrix.tiles(Math.ceil(size / matrix.dim));
}

/** `chunkTiles` for a writer, which still holds one tile while it takes the next. */
export function* lastingTiles(matrix: Rows, size?: number): Generator<Tile> {
  for (const { first, values } of chunkTiles(matrix, size))
    yield { first, values: matrix.kind === "dense" ? values : values.slice() };
}
