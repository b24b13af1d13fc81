import { childrenOf } from "../../graph/graph.js";
import { NO_NODE } from "../../graph/kernel.js";
import { MAX_NORM, mobiusAdd } from "../../math/poincare.js";
import type { Random } from "../../math/random.js";
import { addScaled, dot, length, setLength } from "../../math/vector.js";

const SMALLEST_CAP = Math.acos(MAX_NORM);
/** A cap cannot reach a hemisphere, where its point would be the origin. */
const LARGEST_CAP = 1.3;
/** An only child's cap, as a share of its parent's. */
const SHRINK = 0.65;

/** Points to be filled in. Frozen ones are already in place. */
export interface StartingPoints {
  readonly dim: number;
  readonly parents: Uint32Array;
  readonly frozen: Uint8Array;
  readonly random: Random;
  point(node: number): Float64Array;
}

/** The nodes in each subtree, and its levels. One more entry, the last, stands for the whole forest. */
function measureSubtrees(parents: Uint32Array) {
  const sizes = new Float64Array(parents.length + 1).fill(1);
  const heights = new Uint32Array(parents.length + 1).fill(1);
  for (let node = parents.length - 1; node >= 0; node--) {
    const parent = Math.min(parents[node], parents.length);
    sizes[parent] += sizes[node];
    heights[parent] = Math.max(heights[parent], heights[node] + 1);
  }
  return { sizes, heights };
}

/** The width of each node's share of its parent's cap, if the cap's volume is dealt out by subtree size. */
export function spacingsOf(parents: Uint32Array, dim: number): Float64Array {
  const { sizes } = measureSubtrees(parents);
  return Float64Array.from(
    parents,
    (parent, node) => (sizes[node] / sizes[Math.min(parent, parents.length)]) ** (1 / Math.min(dim - 1, 9)),
  );
}

export function hasLoneRoot(parents: Uint32Array): boolean {
  return parents.lastIndexOf(NO_NODE) === 0;
}

/** Nickel and Kiela's start: uniform within 0.001 of the origin. */
export function startAtRandom({ parents, frozen, random, point }: StartingPoints): void {
  for (const node of parents.keys()) {
    if (!frozen[node]) point(node).set(point(node).map(() => (2 * random.uniform() - 1) * 0.001));
  }
}

/** Each node lies one step from its parent, outward and to a random side (after Sarkar 2011). */
export function startAlongBranches({ dim, parents, frozen, random, point }: StartingPoints, hyperbolic: boolean): void {
  const step = new Float64Array(dim);
  const origin = new Float64Array(dim);
  for (const [node, parent] of parents.entries()) {
    if (frozen[node]) continue;
    const from = parent === NO_NODE ? origin : point(parent);
    random.fillNormal(step);
    setLength(step, 1);
    addScaled(step, from, 0.5 / (length(from) || 1));
    setLength(step, hyperbolic ? Math.tanh(1 / 2) : 1);
    point(node).set(hyperbolic ? mobiusAdd(from, step) : step.map((value, i) => value + from[i]));
  }
}

/** A child's cap, and the angle from its parent's direction to its own. */
interface Placement {
  readonly cap: number;
  readonly turn: number;
}

/** On a circle, caps are intervals. They lie side by side to the left and right of the parent's own direction. */
function placeOnCircle(children: Uint32Array, cap: number, sizes: Float64Array): Placement[] {
  // Each side starts with a gap, in leaves' widths, that keeps the parent out of its children's caps.
  const filled = [0.3, 0.3];
  const slots = [...children.keys()]
    .sort((a, b) => sizes[children[b]] - sizes[children[a]])
    .map((index) => {
      const side = filled[0] <= filled[1] ? 0 : 1;
      const half = sizes[children[index]] / 2;
      filled[side] += 2 * half;
      return { index, side, half, middle: filled[side] - half };
    });
  const placements: Placement[] = [];
  for (const { index, side, half, middle } of slots) {
    const unit = cap / filled[side];
    placements[index] = { cap: half * unit * 0.95, turn: (side ? unit : -unit) * middle };
  }
  return placements;
}

/**
 * Seen from far out in the ball, a point at norm cos α is nearer than the origin just when the two directions are
 * within α of each other. So each node gets a cap of directions inside its parent's, and the norm of that cap.
 */
export function startInNestedCaps({ dim, parents, frozen, random, point }: StartingPoints): void {
  const top = parents.length;
  const children = childrenOf(parents);
  const { sizes, heights } = measureSubtrees(parents);
  const exponent = 1 / Math.min(dim - 1, 6);
  const caps = new Float64Array(top + 1);
  const direction = new Float64Array(dim);
  const side = new Float64Array(dim);

  const placeOnSphere = (child: number, parent: number, cap: number): Placement => {
    // A deep hierarchy must shrink more slowly, or it would run out of float64 before its leaves.
    const spare = Math.max(0, Math.log(cap / SMALLEST_CAP) - exponent * Math.log(sizes[parent]));
    const shrink = Math.max(SHRINK, Math.exp(-(spare + 0.1) / heights[child]));
    const own = Math.min(cap, Math.PI / 2) * shrink * (sizes[child] / sizes[parent]) ** exponent;
    const reach = 0.85 * (0.1 + 0.9 * random.uniform()) ** (1 / (dim - 1));
    return { cap: own, turn: cap === Math.PI ? Math.PI / 2 : reach * (cap - own) };
  };

  for (const parent of [top, ...parents.keys()]) {
    const family = children.of(parent);
    if (family.length === 0 || (parent === top && hasLoneRoot(parents))) continue;
    const norm = parent === top ? 0 : length(point(parent));
    const cap = norm === 0 ? Math.PI : frozen[parent] ? Math.acos(norm) : caps[parent];
    if (norm === 0) direction.fill(0).fill(1, 0, 1);
    else direction.set(point(parent));
    setLength(direction, 1);
    const intervals = dim === 2 ? placeOnCircle(family, cap, sizes) : undefined;
    for (const [index, child] of family.entries()) {
      if (frozen[child]) continue;
      const placement = intervals?.[index] ?? placeOnSphere(child, parent, cap);
      if (intervals) side.set([-direction[1], direction[0]]);
      else random.fillNormal(side);
      // Around the origin every direction is free, not only those on one equator.
      if (norm > 0 || intervals) addScaled(side, direction, -dot(side, direction));
      setLength(side, Math.sin(placement.turn));
      addScaled(side, direction, Math.cos(placement.turn));
      caps[child] = Math.min(LARGEST_CAP, placement.cap);
      setLength(side, Math.cos(Math.max(SMALLEST_CAP, caps[child])));
      point(child).set(side);
    }
  }
}
