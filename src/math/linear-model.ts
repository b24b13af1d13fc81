// Fits outputs = [x, 1]·W for any smooth loss. Logistic regression and the cosine map differ only in that loss.
import { Matrix } from "ml-matrix";
import { minimize } from "./minimize.js";
import { addGram, crossMultiply, multiply, tileRows } from "./products.js";
import { Factors, symmetricMatrix } from "./symmetric.js";
import { addScaled } from "./vector.js";

export interface LinearModel {
  /** Rows of `width` numbers, of which the last is 1. */
  readonly inputs: Float32Array;
  readonly width: number;
  /** W, row by row. */
  readonly start: Float64Array;
  /** The loss gains penalty·|W|²/2, without the bias. */
  readonly penalty: number;
  /** The typical second derivative of a row's loss. */
  readonly curvature: number;
  readonly tolerance: number;
  /** Returns a row's loss, and replaces its outputs with the loss's derivatives by them. */
  loss(row: number, outputs: Float32Array): number;
}

export function fitLinearModel({
  inputs,
  width,
  start,
  penalty,
  curvature,
  tolerance,
  loss,
}: LinearModel): Float64Array {
  const columns = start.length / width;
  const size = tileRows(width);
  const tiles = Array.from({ length: Math.ceil(inputs.length / width / size) }, (_, index) =>
    inputs.subarray(index * size * width, (index + 1) * size * width),
  );
  const gram = new Float64Array(width * width);
  for (const tile of tiles) addGram(gram, tile, width);
  const hessian = symmetricMatrix(gram, width).mul(curvature);
  const factors = new Factors(hessian.add(Matrix.eye(width).mul(penalty)), 1e-4);
  const inverse = new Float32Array(factors.solve(Matrix.eye(width)).to1DArray());

  const evaluate = (point: Float64Array, gradient: Float64Array) => {
    const weights = new Float32Array(point);
    let total = 0;
    gradient.fill(0);
    for (let at = 0; at < point.length - columns; at++) {
      gradient[at] = penalty * point[at];
      total += (penalty * point[at] * point[at]) / 2;
    }
    for (const [index, tile] of tiles.entries()) {
      const outputs = multiply(tile, weights, width).slice();
      const count = tile.length / width;
      for (let row = 0; row < count; row++)
        total += loss(index * size + row, outputs.subarray(row * columns, (row + 1) * columns));
      addScaled(gradient, crossMultiply(tile, outputs, count), 1);
    }
    return total;
  };
  const precondition = (gradient: Float64Array) =>
    new Float64Array(multiply(inverse, new Float32Array(gradient), width));
  return minimize({ evaluate, precondition, tolerance, mostSteps: 300 }, start);
}
