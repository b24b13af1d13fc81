import { CholeskyDecomposition, Matrix, SingularValueDecomposition, solve } from "ml-matrix";
import { pause } from "../compute/pool.js";
import { dotRows, tileRows } from "../compute/products.js";
import { type RowMatrix, RowMatrixBuilder } from "../embedding/matrix.js";
import { addScaled, setLength } from "../embedding/vector.js";
import { CentredRows, covariances } from "./moments.js";
import type { RowPairs } from "./shared-words.js";

/** The power of the canonical correlations: 0 keeps every direction in full, and 1 is least squares. */
const REWEIGHTING = 0.5;

/** Moves rows of one embedding into the space of another. */
export interface SpaceMap {
  apply(source: RowMatrix, rows: readonly number[], signal?: AbortSignal): Promise<RowMatrix>;
}

/** L with L·Lᵀ = covariance + ridge. The ridge keeps L invertible, and grows as words get few for the dimensions. */
function covarianceRoot(covariance: Matrix, count: number): Matrix {
  const meanVariance = covariance.trace() / covariance.rows;
  const ridge = meanVariance * Math.max(1e-4, (0.1 * covariance.rows) / count) + 1e-12;
  const regular = covariance.clone().add(Matrix.eye(covariance.rows).mul(ridge));
  return new CholeskyDecomposition(regular).lowerTriangularMatrix;
}

/**
 * Least squares shrinks its predictions toward the mean, so that mapped words come out short and alike. This map
 * does not (after Artetxe, Labaka and Agirre 2018). With X and Y the unit-length, centred rows, and Lx and Ly the
 * roots of their covariances, U S Vᵀ = Lx⁻¹ XᵀY Ly⁻ᵀ and x maps to x Lx⁻ᵀ U S^q Vᵀ Lyᵀ.
 */
export async function fitWhitened(
  source: RowMatrix,
  target: RowMatrix,
  pairs: RowPairs,
  signal?: AbortSignal,
): Promise<SpaceMap> {
  const count = pairs.source.length;
  const x = new CentredRows(source, pairs.source);
  const y = new CentredRows(target, pairs.target);
  const { xx, xy, yy } = await covariances(x, y, signal);
  const [rootX, rootY] = [covarianceRoot(xx, count), covarianceRoot(yy, count)];
  const correlations = solve(rootY, solve(rootX, xy).transpose()).transpose();
  await pause(signal);
  const svd = new SingularValueDecomposition(correlations, { autoTranspose: true });
  const rank = Math.min(x.dim, y.dim);
  const strengths = svd.diagonal.slice(0, rank).map((value) => value ** REWEIGHTING);
  const left = svd.leftSingularVectors.subMatrix(0, x.dim - 1, 0, rank - 1).mulRowVector(strengths);
  const right = svd.rightSingularVectors.subMatrix(0, y.dim - 1, 0, rank - 1);
  const transposedMap = rootY.mmul(right).mmul(solve(rootX.transpose(), left).transpose());

  const weights = Float32Array.from(transposedMap.to1DArray());
  const centredLength = Math.sqrt(yy.trace());
  const storedLength = y.lengths.toSorted()[count >> 1];
  return {
    async apply(matrix, rows, applySignal) {
      const mapped = new RowMatrixBuilder(y.dim);
      for (let first = 0; first < rows.length; first += tileRows(x.dim)) {
        await pause(applySignal);
        const batch = rows.slice(first, first + tileRows(x.dim));
        const tile = new Float32Array(batch.length * x.dim);
        for (const [index, row] of batch.entries()) {
          const centred = tile.subarray(index * x.dim, (index + 1) * x.dim);
          centred.set(matrix.row(row));
          setLength(centred, 1);
          addScaled(centred, x.mean, -1);
        }
        const { values, stride } = dotRows({ rows: tile }, { rows: weights }, x.dim);
        for (let index = 0; index < batch.length; index++) {
          const vector = mapped.append();
          // A zero vector says nothing about its word, and stays zero.
          if (!matrix.row(batch[index]).some(Boolean)) continue;
          vector.set(values.subarray(index * stride, index * stride + y.dim));
          setLength(vector, centredLength);
          addScaled(vector, y.mean, 1);
          setLength(vector, storedLength);
        }
      }
      return mapped.finish();
    },
  };
}
