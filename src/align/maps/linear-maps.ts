// The maps that have a closed form. Each returns W, with which a centred x goes to x·W.
import { EigenvalueDecomposition, type Matrix } from "ml-matrix";
import { Factors } from "../../math/symmetric.js";
import type { Moments } from "./moments.js";

/** Grows as the pairs get few for the dimensions. */
function safeShare({ rows }: Matrix, count: number): number {
  return Math.max(1e-4, (0.1 * rows) / count);
}

/** U·S^power·Vᵀ for M = U·S·Vᵀ, by the eigenvectors of the smaller of MMᵀ and MᵀM. */
function withSingularPower(matrix: Matrix, power: number): Matrix {
  if (matrix.rows > matrix.columns) return withSingularPower(matrix.transpose(), power).transpose();
  const square = matrix.mmul(matrix.transpose());
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(square, { assumeSymmetric: true });
  const floor = 1e-12 * Math.max(...realEigenvalues);
  const factors = realEigenvalues.map((value) => (value > floor && value > 0 ? value ** ((power - 1) / 2) : 0));
  return eigenvectorMatrix.clone().mulRowVector(factors).mmul(eigenvectorMatrix.transpose().mmul(matrix));
}

/** Least squares, with a ridge of `share` of the mean variance. */
export function leastSquares({ xx, xy, count }: Moments, share: number): Matrix {
  return new Factors(xx, count > xx.rows ? share : Math.max(share, safeShare(xx, count))).solve(xy);
}

/** The best rotation (Schönemann 1966). */
export function procrustes({ xy }: Moments): Matrix {
  return withSingularPower(xy, 0);
}

/**
 * Least squares shrinks its predictions toward the mean, so that mapped words come out alike. This map does not
 * (after Artetxe, Labaka and Agirre 2018): W = Cx^-1/2 U S^1/2 Vᵀ Cy^1/2, where U S Vᵀ = Cx^-1/2 Cxy Cy^-1/2.
 */
export function whitened({ xx, xy, yy, count }: Moments): Matrix {
  const [x, y] = [new Factors(xx, safeShare(xx, count)), new Factors(yy, safeShare(yy, count))];
  // With L·Lᵀ = C, L⁻¹ whitens as well as C^-1/2, and is Lᵀ·C⁻¹.
  const [rootX, rootY] = [x.root, y.root];
  const correlations = rootX
    .transpose()
    .mmul(y.solve(x.solve(xy).transpose()).transpose())
    .mmul(rootY);
  return x.solve(rootX.mmul(withSingularPower(correlations, 0.5))).mmul(rootY.transpose());
}

/**
 * W = Cx⁻¹ Cxy (Cy + λI)⁻¹, with λ the mean variance. Least squares predicts the target's few strong directions best,
 * but they are shared by many words. As in discriminant analysis, dividing by the variance brings out those that tell
 * one word from its neighbours.
 */
export function sharpened(moments: Moments): Matrix {
  const plain = leastSquares(moments, safeShare(moments.xx, moments.count));
  return new Factors(moments.yy, 1).solve(plain.transpose()).transpose();
}
