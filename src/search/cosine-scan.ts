// Exact search by cosine. Kernels rule out most rows by estimates with known errors, and the rest are scored here.
import { cosine, unit } from "../math/vector.js";
import type { Rows } from "../storage/rows.js";
import { type Estimates, estimateFromRows, Int8Copy } from "./estimates.js";
import { rankByCosine } from "./nearest.js";
import type { Index, Query, SignedQuery } from "./search-index.js";
import { type Scored, TopK } from "./top-k.js";

/** Building the int8 copy costs about as much as this many scans without one. */
const SCANS_BEFORE_COPY = 2;
/** A smaller matrix is scanned from the cache. */
const FEWEST_COPIED_VALUES = 2 ** 20;
/** From this many queries, one pass for all is faster than a scan for each. */
const FEWEST_BATCHED = 6;
/** Levy and Goldberg's is 0.001; this is gensim's. */
const COSMUL_EPSILON = 1e-6;

/** The first place from `start` whose cosine may be above `threshold`. */
function nextAbove(cosines: Float32Array, errors: Float32Array, start: number, threshold: number): number {
  let at = start;
  while (at < cosines.length && cosines[at] + errors[at] <= threshold) at++;
  return at;
}

export class CosineScan implements Index {
  readonly metric = "cosine";
  readonly rows: Rows;
  #scans = 0;
  #copy?: Int8Copy;

  constructor(rows: Rows) {
    this.rows = rows;
  }

  nearest(queries: readonly Query[], top: number): Scored[][] {
    if (queries.length < FEWEST_BATCHED) return queries.map((query) => this.#scan(query, top));
    const packed = new Float32Array(queries.length * this.rows.dim);
    for (const [index, { vector }] of queries.entries()) packed.set(vector, index * this.rows.dim);
    const ranking = rankByCosine(this.rows, packed, top + Math.max(...queries.map(({ excluded }) => excluded.length)));
    return queries.map(({ vector, excluded }, index) =>
      Array.from(ranking.rows.subarray(index * ranking.top, (index + 1) * ranking.top))
        .filter((row) => !excluded.includes(row))
        .map((row) => ({ row, score: cosine(vector, this.rows.row(row)) }))
        .sort((a, b) => b.score - a.score || a.row - b.row)
        .slice(0, top),
    );
  }

  countAbove({ vector, excluded }: Query, threshold: number): number {
    let count = 0;
    for (const {
      first,
      cosines: [cosines],
      errors,
      slack,
    } of this.#estimate([vector])) {
      for (let at = 0; at < cosines.length; at++) {
        const isClear = Math.abs(cosines[at] - threshold) > errors[at] + slack;
        if ((isClear ? cosines[at] : cosine(vector, this.rows.row(first + at))) > threshold) count++;
      }
    }
    return count - excluded.filter((row) => cosine(vector, this.rows.row(row)) > threshold).length;
  }

  /** The `top` rows by 3CosMul (Levy and Goldberg 2014): Π added / (Π taken + ε), with cosines moved to 0..1. */
  bestByCosMul(terms: readonly SignedQuery[], top: number): Scored[] {
    const ratio = (cosineOf: (term: number) => number) => {
      let [added, taken] = [1, 1];
      for (let term = 0; term < terms.length; term++) {
        const moved = Math.max(0, (1 + cosineOf(term)) / 2);
        if (terms[term].sign > 0) added *= moved;
        else taken *= moved;
      }
      return added / (taken + COSMUL_EPSILON);
    };
    const topK = new TopK(top);
    const vectors = terms.map(({ vector }) => vector);
    for (const { first, cosines, errors, slack } of this.#estimate(vectors)) {
      let at = 0;
      const hopeful = (term: number) => cosines[term][at] + terms[term].sign * (errors[at] + slack);
      for (; at < cosines[0].length; at++) {
        const row = first + at;
        if (ratio(hopeful) <= topK.threshold || terms.some(({ excluded }) => excluded.includes(row))) continue;
        const score = ratio((term) => cosine(vectors[term], this.rows.row(row)));
        if (score > topK.threshold) topK.offer(row, score);
      }
    }
    return topK.best();
  }

  #scan({ vector, excluded }: Query, top: number): Scored[] {
    const topK = new TopK(top);
    for (const {
      first,
      cosines: [cosines],
      errors,
      slack,
    } of this.#estimate([vector])) {
      const next = (start: number) => nextAbove(cosines, errors, start, topK.threshold - slack);
      for (let at = next(0); at < cosines.length; at = next(at + 1)) {
        const score = cosine(vector, this.rows.row(first + at));
        if (score > topK.threshold && !excluded.includes(first + at)) topK.offer(first + at, score);
      }
    }
    return topK.best();
  }

  #estimate(vectors: readonly ArrayLike<number>[]): Iterable<Estimates> {
    const { rows } = this;
    if (this.#scans++ >= SCANS_BEFORE_COPY && rows.rowCount * rows.dim >= FEWEST_COPIED_VALUES)
      this.#copy ??= new Int8Copy(rows);
    const units = vectors.map(unit);
    return this.#copy?.estimate(units) ?? estimateFromRows(rows, units);
  }
}
