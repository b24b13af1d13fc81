import { Matrix } from "ml-matrix";
import { InputError } from "../../errors.js";
import { addScaled } from "../../math/vector.js";
import { forEachRange, type Pool } from "../../runtime/pool.js";
import type { DenseRows } from "../../storage/dense-rows.js";
import { GramSums } from "./gram-sums.js";
import { gramTask } from "./gram-task.js";
import type { Pairs } from "./pairs.js";

const JOB_WORK = 3e9;

/** The means and covariances of paired rows x and y. A linear map needs nothing else from them. */
export interface Moments {
  readonly count: number;
  readonly meanX: Matrix;
  readonly meanY: Matrix;
  readonly xx: Matrix;
  readonly xy: Matrix;
  readonly yy: Matrix;
}

/** Two matrices, with the threads that work on them. Each result is worked out once, however many fits use it. */
export class PairedSpaces {
  readonly source: DenseRows;
  readonly target: DenseRows;
  readonly pool: Pool;
  readonly #results = new Map<string, Promise<unknown>>();
  readonly #numbers = new Map<Pairs, number>();

  constructor(source: DenseRows, target: DenseRows, pool: Pool) {
    this.source = source;
    this.target = target;
    this.pool = pool;
  }

  remember<Result>(parts: readonly Pairs[], kind: string, work: () => Promise<Result>): Promise<Result> {
    const filled = parts.filter(({ source }) => source.length > 0);
    for (const part of filled) if (!this.#numbers.has(part)) this.#numbers.set(part, this.#numbers.size);
    const key = `${kind} ${filled.map((part) => this.#numbers.get(part))}`;
    if (!this.#results.has(key)) this.#results.set(key, work());
    return this.#results.get(key) as Promise<Result>;
  }

  /** A view that remembers nothing of this one's, for pairs that are used once. */
  afresh(): PairedSpaces {
    return new PairedSpaces(this.source, this.target, this.pool);
  }

  moments(parts: readonly Pairs[], scale: "unit" | "raw"): Promise<Moments> {
    return this.remember(parts, `${scale} moments`, () => this.#centre(parts, scale));
  }

  async #centre(parts: readonly Pairs[], scale: "unit" | "raw"): Promise<Moments> {
    const sums = [];
    for (const pairs of parts) sums.push(await this.remember([pairs], `${scale} sums`, () => this.#sum(pairs, scale)));
    const gram = new GramSums(sums);
    if (!gram.isFinite())
      throw new InputError(
        'The vectors are too long for this map: their squares overflow. Give `method: "whitened"`.',
        { code: "OVER_LIMIT" },
      );
    const [x, y] = [[0, this.source.dim] as const, [this.source.dim, gram.means.length] as const];
    const [xx, xy, yy] = [
      [x, x],
      [x, y],
      [y, y],
    ].map(([rows, columns]) =>
      Matrix.from1DArray(rows[1] - rows[0], columns[1] - columns[0], gram.covariances(rows, columns, Float64Array)),
    );
    const [meanX, meanY] = [x, y].map((range) => Matrix.rowVector(gram.means.subarray(...range)));
    return { count: gram.count, meanX, meanY, xx, xy, yy };
  }

  async #sum(pairs: Pairs, scale: "unit" | "raw"): Promise<Float64Array> {
    const { source, target } = this;
    const size = (source.dim + target.dim + 1) ** 2;
    const runner = this.pool.for((pairs.source.length * size) / 2);
    const sums = new Float64Array(size);
    await forEachRange(pairs.source.length, Math.ceil(JOB_WORK / size), runner.size, async (start, end) => {
      const part = { source: pairs.source.slice(start, end), target: pairs.target.slice(start, end) };
      addScaled(sums, await runner.run(gramTask, { source, target, pairs: part, unit: scale === "unit" }), 1);
    });
    return sums;
  }
}
