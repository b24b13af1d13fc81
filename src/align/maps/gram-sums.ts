import { addScaled } from "../../math/vector.js";

type Range = readonly [start: number, end: number];

/** Means and covariances, from the results of `sumGram` for some sets of pairs. */
export class GramSums {
  readonly count: number;
  readonly means: Float64Array;
  readonly #lower: Float64Array;

  constructor([first, ...others]: readonly Float64Array[]) {
    this.#lower = others.length > 0 ? first.slice() : first;
    for (const other of others) addScaled(this.#lower, other, 1);
    this.count = this.#lower[first.length - 1];
    this.means = this.#lower.slice(-Math.sqrt(first.length), -1).map((sum) => sum / this.count);
  }

  isFinite(): boolean {
    return this.#lower.every(Number.isFinite);
  }

  /** Row by row. */
  covariances<Values extends Float32Array | Float64Array>(
    [top, bottom]: Range,
    [left, right]: Range,
    Values: new (length: number) => Values,
  ): Values {
    const [{ count, means }, lower] = [this, this.#lower];
    const block = new Values((bottom - top) * (right - left));
    for (let i = top, at = 0; i < bottom; i++)
      for (let j = left; j < right; j++)
        block[at++] = lower[Math.max(i, j) * (means.length + 1) + Math.min(i, j)] / count - means[i] * means[j];
    return block;
  }
}
