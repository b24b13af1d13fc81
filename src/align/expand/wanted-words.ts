// Which words an expansion is to supply.
import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import { readWords } from "../../io/tables/word-list.js";
import type { Settings } from "../../options.js";
import { textOptions } from "../../text/tokenizer/options.js";
import type { Tokenizer } from "../../text/tokenizer/tokenizer.js";
import { quoted } from "../../wording.js";
import { finderOf } from "../maps/pairs.js";
import type { ExpandOptions, expandOptions } from "../options.js";

/** The shares of a corpus's distinct words and of its tokens that an embedding knows. */
export interface Share {
  words: number;
  tokens: number;
}

export interface WantedWords {
  /** The base's words that are to be replaced. */
  readonly stale: ReadonlySet<string>;
  /** The corpus's words, if there is a corpus. */
  readonly counts?: ReadonlyMap<string, number>;
  /** How the corpus was split, if the options said. */
  readonly tokenizer?: Tokenizer;
  has(word: string): boolean;
}

export function isKnownToAny(embeddings: readonly Embedding[], word: string): boolean {
  return embeddings.some(({ vocabulary }) => vocabulary.find(word) !== undefined);
}

async function countsOf(embeddings: readonly Embedding[], options: ExpandOptions) {
  if (options.corpus === undefined) return undefined;
  const { corpusOptionsFor, countWords } = await import("../../text/corpus/word-counts.js");
  const { table, tokenizer } = await countWords(options.corpus, corpusOptionsFor(embeddings, options));
  const counts = new Map<string, number>();
  table.forEach((_, count, spell) => void counts.set(spell(), count));
  const isSpecified = [...Object.keys(textOptions), "phrases"].some(
    (name) => options[name as keyof ExpandOptions] !== undefined,
  );
  return { counts, tokenizer: isSpecified ? tokenizer : undefined };
}

export async function wantedWords(
  base: Embedding,
  donors: readonly Embedding[],
  options: ExpandOptions,
  settings: Settings<typeof expandOptions>,
): Promise<WantedWords> {
  const stale = new Set(await readWords(settings.refresh ?? [], settings, (word) => isKnownToAny([base], word)));
  for (const word of stale) {
    base.vocabulary.require(word);
    if (!isKnownToAny(donors, word))
      throw new InputError(`${quoted(word)} cannot be refreshed, because no donor knows it.`, {
        code: "UNKNOWN_WORD",
        word,
      });
  }
  const { counts, tokenizer } = (await countsOf([...donors, base], options)) ?? {};
  const findInBase = finderOf(base, settings.ignoreCase);
  return {
    stale,
    counts,
    tokenizer,
    has: (word) => stale.has(word) || (findInBase(word) === undefined && counts?.has(word) !== false),
  };
}

export function shareKnown(embedding: Embedding, counts: ReadonlyMap<string, number>, ignoreCase: boolean): Share {
  const find = finderOf(embedding, ignoreCase);
  const known = [...counts].filter(([word]) => find(word) !== undefined);
  const tokens = (entries: [string, number][]) => entries.reduce((sum, [, count]) => sum + count, 0);
  return { words: known.length / counts.size, tokens: tokens(known) / tokens([...counts]) };
}
