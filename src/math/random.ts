import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** Seeded random numbers for the work outside the kernels. */
export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.#generator = xoroshiro128plus(seed);
    // The first outputs of neighbouring seeds are alike.
    this.#generator.jump();
  }

  /** In [0, 1). */
  uniform(): number {
    return uniformFloat64(this.#generator);
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number {
    return Math.floor(this.uniform() * limit);
  }

  /** Fills a vector from the standard normal distribution (Box and Muller). */
  fillNormal(vector: Float64Array): void {
    for (let i = 0; i < vector.length; i++) {
      vector[i] = Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
    }
  }

  /** `count` different numbers below `limit`, or all of them, in random order. */
  sample(limit: number, count: number): Uint32Array {
    const moved = new Map<number, number>();
    return Uint32Array.from({ length: Math.min(limit, count) }, (_, place) => {
      const other = place + this.below(limit - place);
      const drawn = moved.get(other) ?? other;
      moved.set(other, moved.get(place) ?? place);
      return drawn;
    });
  }

  shuffle(values: Uint32Array): Uint32Array {
    for (let last = values.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const value = values[last];
      values[last] = values[other];
      values[other] = value;
    }
    return values;
  }
}
