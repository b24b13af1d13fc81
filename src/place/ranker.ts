// Learns how to weigh the evidence: a softmax over a name's candidates and "none of them", with one hidden layer.
import { crossMultiply, multiply } from "../math/products.js";
import type { Random } from "../math/random.js";
import { FEATURE_COUNT } from "./candidates.js";

/** The last hidden unit has no threshold, and so is a linear model beside the others. */
const HIDDEN = 24;
const [EPOCHS, BATCH, RATE, DECAY] = [12, 16, 0.01, 0.002];
/** About that of a fair candidate under the prior. */
const NONE_SCORE = 5;
const LINEAR = HIDDEN - 1;

export interface Example {
  readonly features: Float32Array;
  /** The places of its true parents among the candidates. */
  readonly right: readonly number[];
}

export class Ranker {
  /** The hidden units' weights, a row for each feature; their biases; their output weights; and the score of "none". */
  readonly #values = new Float32Array((FEATURE_COUNT + 2) * HIDDEN + 1);
  readonly #weights = this.#values.subarray(0, FEATURE_COUNT * HIDDEN);
  readonly #biases = this.#values.subarray(FEATURE_COUNT * HIDDEN, -HIDDEN - 1);
  readonly #outputs = this.#values.subarray(-HIDDEN - 1, -1);
  readonly #prior: Float32Array;
  temperature = 1;

  /** It starts from `prior`, a weight for each feature, which is all that a tree with few leaves has. */
  constructor(prior: Float32Array, random: Random) {
    for (let at = 0; at < this.#values.length - 1; at++) this.#values[at] = 0.3 * (2 * random.uniform() - 1);
    for (const [feature, weight] of prior.entries()) this.#weights[feature * HIDDEN + LINEAR] = weight / 3;
    this.#outputs[LINEAR] = 3;
    this.#prior = new Float32Array(this.#values.length).map((_, at) => (at % HIDDEN === LINEAR ? this.#values[at] : 0));
  }

  /** Of each candidate, and last of none of them. */
  probabilities(features: Float32Array): Float64Array {
    return this.#forward(features).shares;
  }

  /** Adam, with weights that decay towards the prior. */
  fit(examples: readonly Example[], random: Random): void {
    const values = this.#values;
    const [gradient, moment, size] = [0, 1, 2].map(() => new Float32Array(values.length));
    const order = Uint32Array.from(examples.keys());
    const steps = EPOCHS * Math.ceil(order.length / BATCH);
    for (let step = 1, first = 0; step <= steps; step++, first = first + BATCH < order.length ? first + BATCH : 0) {
      if (first === 0) random.shuffle(order);
      gradient.fill(0);
      for (const index of order.subarray(first, first + BATCH)) this.#addGradient(examples[index], gradient);
      const rate = (RATE * (1 - step / (steps + 1)) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
      for (let at = 0; at < values.length; at++) {
        const slope =
          gradient[at] / BATCH +
          (at < values.length - 1 ? ((DECAY * 3000) / (order.length + 100)) * (values[at] - this.#prior[at]) : 0);
        moment[at] += 0.1 * (slope - moment[at]);
        size[at] += 0.01 * (slope * slope - size[at]);
        values[at] -= ((at < values.length - 1 ? rate : 5 * rate) * moment[at]) / (Math.sqrt(size[at]) + 1e-6);
      }
    }
  }

  #forward(features: Float32Array) {
    const count = features.length / FEATURE_COUNT;
    const hidden = count > 0 ? multiply(features, this.#weights, FEATURE_COUNT).slice() : features;
    const [biases, outputs, scores] = [this.#biases, this.#outputs, new Float64Array(count + 1)];
    for (let row = 0, at = 0; row < count; row++) {
      for (let unit = 0; unit < HIDDEN; unit++, at++) {
        hidden[at] = unit === LINEAR ? hidden[at] + biases[unit] : Math.max(0, hidden[at] + biases[unit]);
        scores[row] += hidden[at] * outputs[unit];
      }
    }
    scores[count] = this.#values[this.#values.length - 1] + NONE_SCORE;
    const highest = Math.max(...scores);
    const powers = scores.map((score) => Math.exp((score - highest) / this.temperature));
    const total = powers.reduce((sum, power) => sum + power);
    return { hidden, shares: powers.map((power) => power / total) };
  }

  #addGradient({ features, right }: Example, gradient: Float32Array): void {
    const { hidden, shares } = this.#forward(features);
    const [count, outputs] = [shares.length - 1, this.#outputs];
    const wanted = right.length > 0 ? right : [count];
    const total = wanted.reduce((sum, place) => sum + shares[place], 1e-30);
    for (const place of wanted) shares[place] -= shares[place] / total;
    gradient[gradient.length - 1] += shares[count];
    if (count === 0) return;
    const biasesAt = FEATURE_COUNT * HIDDEN;
    for (let row = 0, at = 0; row < count; row++) {
      for (let unit = 0; unit < HIDDEN; unit++, at++) {
        gradient[biasesAt + HIDDEN + unit] += shares[row] * hidden[at];
        hidden[at] = unit === LINEAR || hidden[at] > 0 ? shares[row] * outputs[unit] : 0;
        gradient[biasesAt + unit] += hidden[at];
      }
    }
    const product = crossMultiply(features, hidden, count);
    for (let at = 0; at < biasesAt; at++) gradient[at] += product[at];
  }
}
