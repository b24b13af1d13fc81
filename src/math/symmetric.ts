import { CholeskyDecomposition, Matrix } from "ml-matrix";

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
