// Measures on bags of words.

import { InputError } from "../errors.js";
import { leastTransportCost } from "../math/optimal-transport.js";
import { addScaled, type Vector } from "../math/vector.js";
import { counted, grouped } from "../wording.js";
import type { Geometry } from "./geometry.js";

/** The exact solution takes time with the cube of this. */
const MOST_MOVED_WORDS = 2000;

/** The distinct words of a text that have vectors. */
export type Bag = readonly { readonly point: Vector; readonly count: number }[];

export function bagOf(tokens: Iterable<string>, pointOf: (word: string) => Vector | undefined): Bag {
  const counts = new Map<string, number>();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return [...counts].flatMap(([word, count]) => {
    const point = pointOf(word);
    return point ? [{ point, count }] : [];
  });
}

const tokenCount = (bag: Bag) => bag.reduce((sum, { count }) => sum + count, 0);

/** In hyperbolic space, the mean is taken in the tangent space at the origin. */
export function meanOf(bag: Bag, { toTangent, fromTangent }: Geometry): Vector {
  const total = tokenCount(bag);
  const mean = new Float64Array(bag[0].point.length);
  for (const { point, count } of bag) addScaled(mean, toTangent(point), count / total);
  return fromTangent(mean);
}

/** Word mover's distance (Kusner, Sun, Kolkin and Weinberger 2015). Euclidean vectors get unit length, as in gensim. */
export function moversDistance(a: Bag, b: Bag, { combine, distance }: Geometry): number {
  const most = Math.max(a.length, b.length);
  if (most > MOST_MOVED_WORDS) {
    throw new InputError(
      `A text has ${counted(most, "distinct word")}, and word mover's distance takes up to ${grouped(MOST_MOVED_WORDS)}.`,
      { code: "OVER_LIMIT", limit: MOST_MOVED_WORDS, found: most },
    );
  }
  const [from, to] = [a, b].map((bag) => bag.map(({ point }) => combine([{ point, sign: 1 }])));
  const costs = Float64Array.from(from.flatMap((source) => to.map((sink) => distance(source, sink))));
  const [totalA, totalB] = [tokenCount(a), tokenCount(b)];
  const [supplies, demands] = [a.map(({ count }) => count * totalB), b.map(({ count }) => count * totalA)];
  return leastTransportCost(supplies, demands, costs) / (totalA * totalB);
}
