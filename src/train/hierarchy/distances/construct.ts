// Places each node one step from its parent (after Sarkar 2011, and Sala et al. 2018), with no training.
//
// Where the edges of a path meet at right angles, cosh(its length) is the product of their cosh. So if each edge has
// ln cosh = `step`, two nodes k edges apart should have ln cosh(distance) = k · step. Children leave at right angles to
// the origin, which makes that exact for depths, and as nearly so as can be for the nodes around them.
import { NO_NODE } from "../../../graph/kernel.js";
import { boundaryGap, mobiusAdd } from "../../../math/poincare.js";
import type { Random } from "../../../math/random.js";
import { setLength } from "../../../math/vector.js";
import { Directions, type Surroundings } from "./directions.js";
import type { SpanningTree } from "./spanning-tree.js";

/** ln cosh of the largest radius, 30. */
const RIM = 29.25;
const LONGEST_STEP = 4;
/** With fewer dimensions, the directions at right angles to the origin are too few, so all outward ones are used. */
const FEWEST_FOR_EQUATOR = 6;
const MOST_SURROUNDINGS = 256;
/** A node one edge farther off counts this much less. */
const DECAY = 0.6;

/** Short steps see a nearly flat space, which has little room. So they take more care, and keep paths straighter. */
const effortFor = (step: number) =>
  step < 1
    ? {
        surroundings: 24,
        steps: 40,
        largestFamily: 150,
        stretch: step < 0.4 ? 0.3 : 0,
        leafCosine: step < 0.4 ? 0.25 : 0,
      }
    : { surroundings: 12, steps: 8, largestFamily: 12, stretch: 0, leafCosine: 0 };

/** The step that brings the deepest node near the rim, with room for one more level. */
export function stepFor({ parents, order, lengths }: SpanningTree, dim: number): number {
  const levels = new Float64Array(parents.length);
  for (const node of order.subarray(1)) levels[node] = levels[parents[node]] + lengths[node];
  const room = RIM / (1 + levels.reduce((a, b) => Math.max(a, b)));
  // A step straight outward gains the edge's whole length.
  return Math.min(LONGEST_STEP, dim >= FEWEST_FOR_EQUATOR ? room : Math.log(Math.cosh(room)));
}

/** ln cosh of a point's distance from the origin. */
const levelOf = (point: Float64Array) => Math.log(2 / boundaryGap(point) - 1);

export class Construction {
  readonly #tree: SpanningTree;
  readonly #points: Float64Array;
  readonly #isPlaced: Uint8Array;
  readonly #dim: number;
  readonly #step: number;
  readonly #effort: ReturnType<typeof effortFor>;
  readonly #directions: Directions;
  readonly #near: Surroundings;
  /** The longest way down from each node, in steps. */
  readonly #heights: Float64Array;

  /** `points` has a row for each node of the tree. Those that `isPlaced` marks stay as they are. */
  constructor(tree: SpanningTree, points: Float64Array, isPlaced: Uint8Array, step: number, random: Random) {
    const { parents, order, lengths } = tree;
    this.#dim = points.length / parents.length;
    [this.#tree, this.#points, this.#isPlaced, this.#step] = [tree, points, isPlaced, step];
    this.#effort = effortFor(step);
    this.#directions = new Directions(this.#dim, random);
    const [cosines, weights] = [new Float64Array(MOST_SURROUNDINGS), new Float64Array(MOST_SURROUNDINGS)];
    this.#near = { directions: new Float64Array(MOST_SURROUNDINGS * this.#dim), cosines, weights, count: 0 };
    this.#heights = new Float64Array(parents.length);
    for (const node of order.subarray(1).toReversed())
      this.#heights[parents[node]] = Math.max(this.#heights[parents[node]], this.#heights[node] + lengths[node]);
  }

  /** The node itself must be in place. */
  placeChildren(node: number): void {
    const { children, sizes, lengths } = this.#tree;
    if (children.count(node) === 0) return;
    const family = children
      .of(node)
      .filter((child) => !this.#isPlaced[child])
      .sort((a, b) => sizes[b] - sizes[a]);
    if (family.length === 0) return;
    const [dim, step, directions, effort] = [this.#dim, this.#step, this.#directions, this.#effort];
    const point = this.#point(node);
    const level = levelOf(point);
    directions.outward.set(point);
    setLength(directions.outward, 1);
    // At the rim, which only nodes that are added later reach, children turn inward.
    const inward = Math.min(0.95, Math.max(0, 1 - Math.exp(RIM - level - step)) / Math.sqrt(1 - Math.exp(-2 * step)));
    directions.outwardRange = inward > 0 ? [-inward, -inward] : [0, Number(dim < FEWEST_FOR_EQUATOR)];

    const found = new Float64Array(family.length * dim);
    const oldSiblings = children.count(node) - family.length;
    let cosine: number;
    if (oldSiblings === 0 ? family.length > effort.largestFamily || dim === 2 : family.length > MOST_SURROUNDINGS)
      cosine = directions.spread(found, dim >= FEWEST_FOR_EQUATOR);
    else {
      this.#survey(node, Math.min(MOST_SURROUNDINGS, effort.surroundings + oldSiblings));
      const firstLeaf = family.findLastIndex((child) => sizes[child] > 1) + 1;
      const steps = oldSiblings > 0 ? Math.max(40, effort.steps) : effort.steps;
      cosine = directions.optimize(found, this.#near, {
        steps,
        firstLeaf,
        leafCosine: family.length < 30 ? effort.leafCosine : 0,
      });
    }
    // Siblings at this angle are farther apart than from their parent only if their edges are this long.
    const needed = Math.log(Math.max(1e-9, cosine) / (1 - cosine)) + 0.05;
    for (const [index, child] of family.entries()) {
      const usual = step * lengths[child];
      const spare =
        RIM - level - (this.#heights[child] + 1) * (dim < FEWEST_FOR_EQUATOR ? Math.acosh(Math.exp(step)) : step);
      const cosh = Math.exp(usual > 0 ? Math.max(usual, Math.min(needed, spare)) : 0);
      const move = found.subarray(index * dim, (index + 1) * dim);
      setLength(move, Math.sqrt((cosh - 1) / (cosh + 1)));
      this.#point(child).set(mobiusAdd(point, move));
      this.#isPlaced[child] = 1;
    }
  }

  #point(node: number): Float64Array {
    return this.#points.subarray(node * this.#dim, (node + 1) * this.#dim);
  }

  /** Lists the nearest nodes that are in place, by a search along the tree. */
  #survey(centre: number, most: number): void {
    const { parents, children, lengths } = this.#tree;
    const near = this.#near;
    const [nodes, from, hops] = [[centre], [NO_NODE], [0]];
    const visit = (next: number, place: number, length: number) => {
      if (next === NO_NODE || next === from[place] || !this.#isPlaced[next] || near.count === most) return;
      nodes.push(next);
      from.push(nodes[place]);
      hops.push(hops[place] + length);
      this.#addNear(centre, next, hops[place] + length);
    };
    near.count = 0;
    for (let place = 0; place < nodes.length && near.count < most; place++) {
      const { table } = children;
      visit(parents[nodes[place]], place, lengths[nodes[place]]);
      for (let at = table[2 * nodes[place]], end = Math.min(table[2 * nodes[place] + 1], at + most); at < end; at++)
        visit(table[at], place, lengths[table[at]]);
    }
  }

  /** By the law of cosines, cosh(child, other) = cosh(edge) · cosh(d) · (1 - tanh(edge) · tanh(d) · cosine). */
  #addNear(centre: number, other: number, hops: number): void {
    const [points, dim, near] = [this.#points, this.#dim, this.#near];
    let [apart, own, others] = [0, 1, 1];
    for (let i = 0; i < dim; i++) {
      const [a, b] = [points[centre * dim + i], points[other * dim + i]];
      apart += (b - a) * (b - a);
      own -= a * a;
      others -= b * b;
    }
    if (apart === 0) return;
    // The direction of -centre ⊕ other.
    const direction = near.directions.subarray(near.count * dim, (near.count + 1) * dim);
    for (let i = 0; i < dim; i++)
      direction[i] = own * (points[other * dim + i] - points[centre * dim + i]) - apart * points[centre * dim + i];
    setLength(direction, 1);
    const cosh = 1 + (2 * apart) / (own * others);
    const [tanh, edgeTanh] = [Math.sqrt(1 - 1 / cosh ** 2), Math.sqrt(1 - Math.exp(-2 * this.#step))];
    const wanted = Math.exp(this.#step * (hops + this.#effort.stretch * (hops - 1)));
    near.cosines[near.count] = Math.max(-0.9, Math.min(0.9, (1 - wanted / cosh) / (edgeTanh * tanh || 1)));
    near.weights[near.count++] = DECAY ** (hops - 1) * (tanh / edgeTanh) ** 2;
  }
}
