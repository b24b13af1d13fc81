// Scores is-a from counted pairs that have errors and gaps.
//
// A random walk goes from x up to one of its hypernyms, down to another term of that kind, and up again. Where it
// often ends in y, the terms that are like x are kinds of y, whether or not the text ever said so of x itself.

/** A term and its hypernym, two by two, and the weight of each pair. */
export interface Evidence {
  readonly pairs: Uint32Array;
  readonly weights: Float32Array;
}

/** The walk that goes straight up twice counts this much. */
const TWO_STEPS = 0.1;
const FLOOR = 1e-4;
/** A logistic regression, fitted on the validation folds of BLESS, EVAL, LEDS and WBLESS. Its constant is for a prior of 15%. */
const WEIGHTS = { walk: 0.82, reverse: -0.71, asHyponym: -0.56, asHypernym: 0.48, constant: -2 };

/** For each node, the other ends of its pairs at one side, each with its share of the node's total weight. */
class Side {
  readonly starts: Uint32Array;
  readonly others: Uint32Array;
  readonly shares: Float32Array;
  readonly totals: Float64Array;

  constructor(nodeCount: number, { pairs, weights }: Evidence, own: 0 | 1) {
    const [starts, totals] = [new Uint32Array(nodeCount + 1), new Float64Array(nodeCount)];
    for (let pair = 0; pair < weights.length; pair++) {
      starts[pairs[2 * pair + own]]++;
      totals[pairs[2 * pair + own]] += weights[pair];
    }
    for (let node = 1; node <= nodeCount; node++) starts[node] += starts[node - 1];
    [this.starts, this.totals, this.others, this.shares] = [
      starts,
      totals,
      new Uint32Array(weights.length),
      new Float32Array(weights.length),
    ];
    for (let pair = 0; pair < weights.length; pair++) {
      const node = pairs[2 * pair + own];
      this.others[--starts[node]] = pairs[2 * pair + 1 - own];
      this.shares[starts[node]] = weights[pair] / (totals[node] || 1);
    }
  }
}

/** Where a walk from one node stands before its last step up. It is kept, since pairs often come in order. */
class Walk {
  readonly chances: Float32Array;
  start = -1;

  constructor(nodeCount: number) {
    this.chances = new Float32Array(nodeCount);
  }

  /** With a `factor` of 0 it clears what the same walk wrote. */
  #spread(up: Side, down: Side, factor: number): void {
    const { chances, start } = this;
    for (let at = up.starts[start]; at < up.starts[start + 1]; at++) {
      const [hypernym, share] = [up.others[at], up.shares[at]];
      chances[hypernym] = factor * (chances[hypernym] + TWO_STEPS * share);
      for (let next = down.starts[hypernym], end = down.starts[hypernym + 1]; next < end; next++)
        chances[down.others[next]] = factor * (chances[down.others[next]] + share * down.shares[next]);
    }
  }

  moveTo(start: number, up: Side, down: Side): void {
    if (start === this.start) return;
    this.#spread(up, down, 0);
    this.start = start;
    this.#spread(up, down, 1);
  }
}

export class EvidenceScorer {
  readonly #up: Side;
  readonly #down: Side;
  readonly #walks: [Walk, Walk];

  constructor(nodeCount: number, evidence: Evidence) {
    [this.#up, this.#down] = [new Side(nodeCount, evidence, 0), new Side(nodeCount, evidence, 1)];
    this.#walks = [new Walk(nodeCount), new Walk(nodeCount)];
  }

  /** From 0 to 1. As in text, no term is a kind of itself. */
  isA(node: number, ancestor: number): number {
    if (node === ancestor) return 0;
    const [forth, back] = [this.#chance(this.#walks[0], node, ancestor), this.#chance(this.#walks[1], ancestor, node)];
    const logit =
      WEIGHTS.walk * Math.log(forth + FLOOR) +
      WEIGHTS.reverse * Math.log(back + FLOOR) +
      WEIGHTS.asHyponym * Math.log1p(this.#up.totals[ancestor]) +
      WEIGHTS.asHypernym * Math.log1p(this.#down.totals[ancestor]) +
      WEIGHTS.constant;
    return 1 / (1 + Math.exp(-logit));
  }

  /** The nodes that are worth scoring as relatives: those within two pairs of the node, the best attested first. */
  candidates(node: number, kind: "ancestors" | "descendants", most: number): number[] {
    const side = kind === "ancestors" ? this.#up : this.#down;
    const chances = new Map<number, number>();
    const step = (from: number, factor: number) => {
      for (let at = side.starts[from]; at < side.starts[from + 1]; at++)
        chances.set(side.others[at], (chances.get(side.others[at]) ?? 0) + factor * side.shares[at]);
    };
    step(node, 1);
    for (const [other, chance] of [...chances]) step(other, TWO_STEPS * chance);
    chances.delete(node);
    return [...chances]
      .sort((a, b) => b[1] - a[1])
      .slice(0, most)
      .map(([other]) => other);
  }

  #chance(walk: Walk, from: number, to: number): number {
    const [up, down] = [this.#up, this.#down];
    if (down.starts[to] === down.starts[to + 1]) return 0;
    walk.moveTo(from, up, down);
    let sum = 0;
    for (let at = down.starts[to]; at < down.starts[to + 1]; at++)
      if (walk.chances[down.others[at]] > 0)
        sum += (walk.chances[down.others[at]] * down.shares[at]) / up.totals[down.others[at]];
    return sum * down.totals[to];
  }
}
