// The directions in which a node's children leave it, as unit vectors in the node's own frame.
import type { Random } from "../../../math/random.js";

/** Between siblings, a cosine above this is pushed down hard, since it decides whether one is nearer than the parent. */
const [CROWDED, CROWDING_FORCE] = [0.3, 30];
/** Too far does less harm than too near. */
const PULL = 0.2;
const [LARGEST_CODE, CANDIDATES] = [4096, 20];

/** Nodes that are in place nearby: the direction of each, the cosine that a child should make with it, and its weight. */
export interface Surroundings {
  readonly directions: Float64Array;
  readonly cosines: Float64Array;
  readonly weights: Float64Array;
  count: number;
}

export class Directions {
  /** Away from the origin. Zeros at the origin itself. */
  readonly outward: Float64Array;
  /** The least and the greatest cosine that a direction may make with `outward`. */
  outwardRange = [0, 0];
  readonly #dim: number;
  readonly #random: Random;
  readonly #force: Float64Array;
  /** Well-spread directions, of which any first few are well spread too. */
  #code = new Float64Array(0);
  /** The greatest cosine among the first so many. */
  readonly #codeCosines = [-1];

  constructor(dim: number, random: Random) {
    [this.outward, this.#force] = [new Float64Array(dim), new Float64Array(dim)];
    this.#dim = dim;
    this.#random = random;
  }

  /**
   * Gradient descent on the squared errors of the cosines. Children from `firstLeaf` on are drawn to `leafCosine` with
   * each other. Returns the greatest cosine between two.
   */
  optimize(
    out: Float64Array,
    near: Surroundings,
    { steps, firstLeaf, leafCosine }: Record<"steps" | "firstLeaf" | "leafCosine", number>,
  ): number {
    const [dim, force] = [this.#dim, this.#force];
    const share = 1 / Math.max(1, out.length / dim / 10);
    this.#random.fillNormal(out);
    for (let at = 0; at < out.length; at += dim) this.#settle(out, at);
    let greatest = -1;
    for (let step = 0; step < steps; step++) {
      greatest = -1;
      for (let at = 0; at < out.length; at += dim) {
        force.fill(0);
        let stiffness = 0;
        for (let other = 0; other < near.count; other++) {
          const error = this.#dot(out, at, near.directions, other * dim) - near.cosines[other];
          this.#add(force, 0, near.directions, other * dim, near.weights[other] * (error < 0 ? PULL * error : error));
          stiffness += near.weights[other];
        }
        for (let other = 0; other < out.length; other += dim) {
          if (other === at) continue;
          const cosine = this.#dot(out, at, out, other);
          const error = cosine - (Math.min(at, other) >= firstLeaf * dim ? leafCosine : 0);
          const excess = Math.max(0, cosine - CROWDED);
          this.#add(
            force,
            0,
            out,
            other,
            share * (error < 0 ? PULL * error : error) + CROWDING_FORCE * excess * excess,
          );
          stiffness += share + 2 * CROWDING_FORCE * excess;
          greatest = Math.max(greatest, cosine);
        }
        this.#add(out, at, force, 0, -0.5 / Math.max(0.5, stiffness / 4));
        this.#settle(out, at);
      }
    }
    return greatest;
  }

  /** For a large family. Returns the greatest cosine between two, or an estimate of it. */
  spread(out: Float64Array, isOnEquator: boolean): number {
    const [dim, mirror] = [this.#dim, this.#force];
    const count = out.length / dim;
    if (dim === 2) return this.#fan(out);
    this.#extendCode(Math.min(count, LARGEST_CODE), isOnEquator);
    out.set(this.#code.subarray(0, out.length));
    if (count > LARGEST_CODE) this.#random.fillNormal(out.subarray(LARGEST_CODE * dim));
    // A reflection takes the code's first axis to the outward direction.
    for (let i = 0; i < dim; i++) mirror[i] = Number(i === 0) - this.outward[i];
    const square = this.#dot(mirror, 0, mirror, 0);
    for (let at = 0; at < out.length; at += dim) {
      if (square > 1e-12 && this.outward.some(Boolean))
        this.#add(out, at, mirror, 0, (-2 * this.#dot(out, at, mirror, 0)) / square);
      this.#settle(out, at);
    }
    // Among n random directions, few pairs are nearer than an angle of about (n / 50)^(-1 / dim) / 4.
    return count > LARGEST_CODE
      ? Math.max(this.#codeCosines[LARGEST_CODE], Math.cos(0.25 * (count / 50) ** (-1 / (dim - 1))))
      : this.#codeCosines[count];
  }

  /** In the plane, at even angles. */
  #fan(out: Float64Array): number {
    const [x, y] = this.outward.some(Boolean) ? this.outward : [1, 0];
    const count = out.length / 2;
    const gap = this.outward.some(Boolean) ? (1.4 * Math.PI) / count : (2 * Math.PI) / count;
    for (let index = 0; index < count; index++) {
      // The largest subtrees come first, and go far apart.
      const angle = gap * ((index % 2 ? count - 1 - (index >> 1) : index >> 1) - (count - 1) / 2);
      out.set([x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)], 2 * index);
    }
    return count > 1 ? Math.cos(gap) : -1;
  }

  /** Each new direction is the best of some random ones (Mitchell 1991). */
  #extendCode(count: number, isOnEquator: boolean): void {
    const [dim, cosines, candidate] = [this.#dim, this.#codeCosines, this.#force];
    if (this.#code.length === 0) this.#code = new Float64Array(LARGEST_CODE * dim);
    for (let size = cosines.length - 1; size < count; size++) {
      let best = Infinity;
      for (let tried = 0; tried < CANDIDATES; tried++) {
        this.#random.fillNormal(candidate);
        candidate[0] = isOnEquator ? 0 : Math.abs(candidate[0]);
        this.#scale(candidate, 0, 1);
        let nearest = -1;
        for (let at = 0; at < size * dim && nearest < best; at += dim)
          nearest = Math.max(nearest, this.#dot(candidate, 0, this.#code, at));
        if (nearest < best) this.#code.set(candidate, size * dim);
        best = Math.min(best, nearest);
      }
      cosines.push(Math.max(best, cosines[size]));
    }
  }

  /** Makes it a unit vector within `outwardRange`. */
  #settle(values: Float64Array, at: number): void {
    this.#scale(values, at, 1);
    const cosine = this.#dot(values, at, this.outward, 0);
    const allowed = Math.max(this.outwardRange[0], Math.min(this.outwardRange[1], cosine));
    if (allowed === cosine) return;
    this.#add(values, at, this.outward, 0, -cosine);
    this.#scale(values, at, Math.sqrt(1 - allowed * allowed));
    this.#add(values, at, this.outward, 0, allowed);
  }

  #dot(a: Float64Array, first: number, b: Float64Array, second: number): number {
    let sum = 0;
    for (let i = 0; i < this.#dim; i++) sum += a[first + i] * b[second + i];
    return sum;
  }

  #add(target: Float64Array, to: number, source: Float64Array, from: number, factor: number): void {
    for (let i = 0; i < this.#dim; i++) target[to + i] += factor * source[from + i];
  }

  #scale(values: Float64Array, at: number, length: number): void {
    const factor = length / (Math.sqrt(this.#dot(values, at, values, at)) || 1);
    for (let i = 0; i < this.#dim; i++) values[at + i] *= factor;
  }
}
