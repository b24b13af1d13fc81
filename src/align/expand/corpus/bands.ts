/** The least count of each band. A word's vector can be trusted by how often it was seen, so all is measured by band. */
export const BANDS = [1, 2, 5, 20];

export function bandOf(count: number): number {
  return BANDS.findLastIndex((least) => count >= least);
}

export function byBand<Item extends { readonly count: number }>(items: readonly Item[]): Item[][] {
  return BANDS.map((_, band) => items.filter(({ count }) => bandOf(count) === band));
}
