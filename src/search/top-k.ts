export interface Scored {
  readonly row: number;
  readonly score: number;
}

/** Keeps the `size` highest scores offered. Among equal scores the first offered wins. */
export class TopK {
  /** A score must exceed this to be worth offering. */
  threshold: number;
  readonly #size: number;
  #kept: Scored[] = [];

  constructor(size: number, threshold = -Infinity) {
    this.threshold = threshold;
    this.#size = size;
  }

  offer(row: number, score: number): void {
    // Sorting only when the list has doubled costs log(size) for each offer, as a heap would.
    if (this.#kept.push({ row, score }) >= 2 * this.#size) this.threshold = this.best()[this.#size - 1].score;
  }

  best(): Scored[] {
    this.#kept = this.#kept.sort((a, b) => b.score - a.score).slice(0, this.#size);
    return this.#kept;
  }
}
