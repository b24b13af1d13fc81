import { algebra } from "../runtime/scratch.js";

/** How many rows make a tile that stays in the processor's second-level cache. */
export function tileRows(dim: number): number {
  return Math.min(1024, Math.ceil(2 ** 15 / dim));
}

function product(left: Float32Array, right: Float32Array, terms: number, transposed: boolean): Float32Array {
  const scratch = algebra();
  const [rows, columns] = [left.length / terms, right.length / terms];
  const at = scratch.reserve({
    left: 4 * (rows + 3) * terms,
    right: right.byteLength,
    out: 4 * (rows + 3) * columns + 32,
  });
  const isGram = transposed && left === right;
  scratch.put(left, at.left);
  if (!isGram) scratch.put(right, at.right);
  const steps = transposed ? [4, 4 * rows] : [4 * terms, 4];
  scratch.kernel.multiply(at.left, ...steps, isGram ? at.left : at.right, at.out, rows, terms, columns, isGram);
  return scratch.floats(at.out, rows * columns);
}

/** A·B, for matrices stored row by row, where B has `terms` rows. The result is valid until the next kernel call. */
export function multiply(a: Float32Array, b: Float32Array, terms: number): Float32Array {
  return product(a, b, terms, false);
}

/** Aᵀ·B, where both have `terms` rows. For AᵀA, only the lower triangle is filled in. */
export function crossMultiply(a: Float32Array, b: Float32Array, terms: number): Float32Array {
  return product(a, b, terms, true);
}

/** The index of the first NaN or infinity, or -1. */
export function firstNonFinite(values: Float32Array | Float64Array): number {
  if (values instanceof Float64Array) return values.findIndex((value) => !Number.isFinite(value));
  const scratch = algebra();
  const step = 2 ** 15;
  const { tile } = scratch.reserve({ tile: 4 * step });
  for (let start = 0; start < values.length; start += step) {
    scratch.put(values.subarray(start, start + step), tile);
    const found = scratch.kernel.firstNonFinite(tile, Math.min(step, values.length - start));
    if (found >= 0) return start + found;
  }
  return -1;
}

/** Adds the lower triangle of AᵀA to `sums`. */
export function addGram(sums: Float64Array, rows: Float32Array, width: number): void {
  const gram = crossMultiply(rows, rows, rows.length / width);
  for (let i = 0; i < width; i++) for (let at = i * width; at <= i * width + i; at++) sums[at] += gram[at];
}

function placeRows(rows: Float32Array, vector: Float32Array) {
  const scratch = algebra();
  const count = rows.length / vector.length;
  const at = scratch.reserve({
    rows: rows.byteLength,
    vector: vector.byteLength + 16,
    first: 4 * count,
    second: 4 * count,
  });
  scratch.put(rows, at.rows);
  scratch.put(vector, at.vector);
  return { scratch, at, count, args: [at.rows, count, vector.length, at.vector, at.first, at.second] };
}

/** For rows as wide as `vector`: each one's square, and its dot product with that. */
export function measureRows(rows: Float32Array, vector: Float32Array): { squares: Float32Array; dots: Float32Array } {
  const { scratch, at, count, args } = placeRows(rows, vector);
  scratch.kernel.measureRows(...args);
  return { squares: scratch.floats(at.first, count).slice(), dots: scratch.floats(at.second, count).slice() };
}

/** Sets each row to own[i]·row + other[i]·vector. */
export function blendRows(rows: Float32Array, own: Float32Array, vector: Float32Array, other: Float32Array): void {
  const { scratch, at, args } = placeRows(rows, vector);
  scratch.put(own, at.first);
  scratch.put(other, at.second);
  scratch.kernel.blendRows(...args);
  rows.set(scratch.floats(at.rows, rows.length));
}
