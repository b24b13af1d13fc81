import { cosine, mean } from "./vector.js";

function centred(values: readonly number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

/** Null where it is undefined: for fewer than two values, or values that are all the same. */
export function pearson(a: readonly number[], b: readonly number[]): number | null {
  const varies = (values: readonly number[]) => values.some((value) => value !== values[0]);
  return varies(a) && varies(b) ? cosine(centred(a), centred(b)) : null;
}

/** Equal values share the mean of their ranks. */
function ranks(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  const rankOf = new Map<number, number>();
  for (let first = 0, last = 0; first < sorted.length; first = ++last) {
    while (sorted[last + 1] === sorted[first]) last++;
    rankOf.set(sorted[first], (first + last) / 2);
  }
  return values.map((value) => rankOf.get(value) as number);
}

export function spearman(a: readonly number[], b: readonly number[]): number | null {
  return pearson(ranks(a), ranks(b));
}
