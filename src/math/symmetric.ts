import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { multiply } from "./products.js";

/** From a lower triangle that is stored row by row in a square. */
export function symmetricMatrix(lower: Float64Array, width: number): Matrix {
  const matrix = new Matrix(width, width);
  for (let i = 0; i < width; i++) {
    for (let j = 0; j <= i; j++) matrix.set(i, j, lower[i * width + j]).set(j, i, lower[i * width + j]);
  }
  return matrix;
}

/** Cholesky's factors of a covariance, with `share` of its mean variance added to the diagonal. */
export class Factors {
  /** L, with L·Lᵀ the matrix. */
  readonly root: Matrix;

  constructor(covariance: Matrix, share: number) {
    let ridge = (share * Math.max(0, covariance.trace())) / covariance.rows + 1e-30;
    let factors: CholeskyDecomposition;
    // Rounding can leave a flat direction a little below zero.
    do {
      factors = new CholeskyDecomposition(Matrix.eye(covariance.rows, covariance.rows, ridge).add(covariance));
      ridge = Math.max(10 * ridge, 1e-12);
    } while (!factors.isPositiveDefinite() && ridge < Infinity);
    this.root = factors.lowerTriangularMatrix;
  }

  /** The matrix's inverse times `right`. By whole rows, which is five times as fast as the library's own. */
  solve(right: Matrix): Matrix {
    const { root } = this;
    const rows = right.to2DArray().map((row) => new Float64Array(row));
    const settle = (k: number, from: number, to: number, factorOf: (other: number) => number) => {
      const row = rows[k];
      for (let other = from; other < to; other++) {
        const [factor, known] = [factorOf(other), rows[other]];
        for (let j = 0; j < row.length; j++) row[j] -= factor * known[j];
      }
      for (let j = 0, pivot = root.get(k, k); j < row.length; j++) row[j] /= pivot;
    };
    for (let k = 0; k < rows.length; k++) settle(k, 0, k, (other) => root.get(k, other));
    for (let k = rows.length - 1; k >= 0; k--) settle(k, k + 1, rows.length, (other) => root.get(other, k));
    return new Matrix(rows);
  }
}

const SMALLEST_BLOCK = 48;

function block(
  values: Float32Array,
  width: number,
  [top, bottom]: readonly number[],
  [left, right]: readonly number[],
) {
  const part = new Float32Array((bottom - top) * (right - left));
  for (let i = top; i < bottom; i++)
    part.set(values.subarray(i * width + left, i * width + right), (i - top) * (right - left));
  return part;
}

/**
 * The inverse of a positive definite matrix, by halves and Schur's complement, so that nearly all the work is in the
 * product kernel. It is ten times as fast as `Factors`, but in float32, so the matrix must be well conditioned.
 */
export function invertSymmetric(values: Float32Array): Float32Array {
  const size = Math.sqrt(values.length);
  if (size <= SMALLEST_BLOCK)
    return new Float32Array(
      new Factors(symmetricMatrix(new Float64Array(values), size), 0).solve(Matrix.eye(size)).to1DArray(),
    );
  const half = size >> 1;
  const [first, second, rest] = [[0, half], [half, size], size - half];
  const inverse = invertSymmetric(block(values, size, first, first));
  const lower = block(values, size, second, first);
  const solved = multiply(inverse, block(values, size, first, second), half).slice();
  const explained = multiply(lower, solved, half);
  const corner = invertSymmetric(block(values, size, second, second).map((value, at) => value - explained[at]));
  const side = multiply(solved, corner, rest).slice();
  const correction = multiply(side, multiply(lower, inverse, half).slice(), rest);
  const whole = new Float32Array(values.length);
  for (let i = 0; i < half; i++) {
    for (let j = 0; j < half; j++) whole[i * size + j] = inverse[i * half + j] + correction[i * half + j];
    for (let j = 0; j < rest; j++) {
      whole[i * size + half + j] = -side[i * rest + j];
      whole[(half + j) * size + i] = -side[i * rest + j];
    }
  }
  for (let i = 0; i < rest; i++) whole.set(corner.subarray(i * rest, (i + 1) * rest), (half + i) * size + half);
  return whole;
}
