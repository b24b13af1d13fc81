import type { Embedding } from "../../embedding/embedding.js";
import { WordIndex } from "../../embedding/word-index.js";
import { InputError } from "../../errors.js";
import type { Random } from "../../math/random.js";
import { foldCaseAndWidth } from "../../text/tokenizer/normalize.js";
import { counted, grouped } from "../../wording.js";

/** Fewer leave too few to hold out. */
export const FEWEST_PAIRS = 10;

/** Rows of two embeddings that stand for the same thing. A source row may have several targets. */
export interface Pairs {
  readonly source: readonly number[];
  readonly target: readonly number[];
}

export function pairsAt({ source, target }: Pairs, places: ArrayLike<number>): Pairs {
  return { source: Array.from(places, (place) => source[place]), target: Array.from(places, (place) => target[place]) };
}

export function joinPairs(parts: readonly Pairs[]): Pairs {
  return { source: parts.flatMap(({ source }) => source), target: parts.flatMap(({ target }) => target) };
}

export type RowFinder = (word: string) => number | undefined;

/** Finds a word by its spelling; with `loose`, failing that, the first that differs only in case or width. */
export function finderOf(embedding: Embedding, loose: boolean): RowFinder {
  const { vocabulary, words } = embedding;
  const folded = loose ? new WordIndex(words.map(foldCaseAndWidth)) : undefined;
  return (word) => vocabulary.find(word) ?? folded?.find(foldCaseAndWidth(word));
}

/** Keeps the pairs that have both rows. A zero vector says nothing, so it pairs with none. */
export function pairRows(
  source: Embedding,
  target: Embedding,
  rows: Iterable<readonly [number | undefined, number | undefined]>,
): Pairs {
  const pairs = { source: [] as number[], target: [] as number[] };
  for (const [from, to] of rows) {
    if (from === undefined || to === undefined) continue;
    if (!source.matrix.row(from).some(Boolean) || !target.matrix.row(to).some(Boolean)) continue;
    pairs.source.push(from);
    pairs.target.push(to);
  }
  return pairs;
}

/** `subject` is "The base and the donor". Too few pairs are an error, unless `mayBeFew`. */
export function sharedWords(
  source: Embedding,
  target: Embedding,
  subject: string,
  { ignoreCase, onNotice, mayBeFew }: { ignoreCase: boolean; onNotice?: (message: string) => void; mayBeFew?: boolean },
): Pairs {
  function* matches(find: RowFinder) {
    for (let row = 0; row < source.size; row++) {
      const found = find(source.words[row]);
      if (found !== undefined) yield [row, found] as const;
    }
  }
  const pairs = pairRows(source, target, matches(finderOf(target, ignoreCase)));
  const count = pairs.source.length;
  const isFew = !ignoreCase && count < Math.max(FEWEST_PAIRS, Math.min(source.size, target.size) / 2);
  const loosely = isFew ? [...matches(finderOf(target, true))].length : 0;
  const fact = `${subject} share ${counted(count, "word")}`;
  const hint =
    loosely > 1.25 * count && `${grouped(loosely)} match if letter case and width are ignored: give \`ignoreCase\`.`;
  if (count < FEWEST_PAIRS && !mayBeFew)
    throw new InputError(
      `${fact}, and a map needs ${FEWEST_PAIRS} or more. ${hint || "Check that both have the same language and tokens."}`,
      { code: "TOO_FEW_WORDS", found: count, expected: FEWEST_PAIRS },
    );
  if (hint) onNotice?.(`${fact}, but ${hint}`);
  return pairs;
}

/** Parts with the given numbers of source rows, and a last with the rest. All pairs of a source row go together. */
export function splitPairs(pairs: Pairs, sizes: readonly number[], random: Random): Pairs[] {
  const sources = random.shuffle(Uint32Array.from(new Set(pairs.source)));
  const partOf = new Map<number, number>();
  for (const [part, size] of sizes.entries())
    for (const row of sources.subarray(partOf.size, partOf.size + size)) partOf.set(row, part);
  const places: number[][] = [...sizes.map(() => []), []];
  for (const [place, row] of pairs.source.entries()) places[partOf.get(row) ?? sizes.length].push(place);
  return places.map((part) => pairsAt(pairs, part));
}
