import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { TopK } from "../search/top-k.js";
import type { Corpus } from "../text/corpus/sources.js";
import { corpusOptionsFor, countWords } from "../text/corpus/word-counts.js";
import { foldCaseAndWidth } from "../text/tokenizer/normalize.js";
import { type CoverageOptions, coverageOptions } from "./options.js";

/** Their overlap has 2^8 regions. */
const MOST_EMBEDDINGS = 8;

/** Distinct words, and how often they occur. */
export interface Amount {
  words: number;
  tokens: number;
}

export interface Gaps {
  missing: Amount;
  /** The share of the corpus's tokens that the embedding lacks. */
  missingShare: number;
  /** The part of `missing` that the embedding has in another letter case or width. */
  caseOrWidth: Amount;
  mostFrequent: { word: string; count: number }[];
}

export interface Coverage extends Amount {
  /** In the order given. */
  embeddings: Gaps[];
  /** Every region of the overlap: the words that just these embeddings know, by their positions. */
  regions: (Amount & { knownTo: number[] })[];
}

function addWord(amount: Amount, count: number): void {
  amount.words++;
  amount.tokens += count;
}

/**
 * How much of a corpus some embeddings know. Text is split as for the first that stores its settings, unless
 * `options` say otherwise.
 * @example const { embeddings: [gaps] } = await coverage("articles/", [await load("cc.ja.300.vec.gz")])
 */
export async function coverage(
  corpus: Corpus,
  vectors: Embedding | readonly Embedding[],
  options: CoverageOptions = {},
): Promise<Coverage> {
  const embeddings = [vectors].flat();
  if (embeddings.length < 1 || embeddings.length > MOST_EMBEDDINGS)
    throw new OptionError(`Coverage takes from 1 to ${MOST_EMBEDDINGS} embeddings.`, {
      code: "INVALID_OPTION",
      limit: MOST_EMBEDDINGS,
      found: embeddings.length,
    });
  const { top } = resolveOptions(coverageOptions, options);
  const { table } = await countWords(corpus, corpusOptionsFor(embeddings, options));

  const total = { words: 0, tokens: 0 };
  const regions = Array.from({ length: 2 ** embeddings.length }, (_, mask) => ({
    knownTo: [...embeddings.keys()].filter((index) => mask & (1 << index)),
    words: 0,
    tokens: 0,
  }));
  const counters = embeddings.map((embedding) => new GapCounter(embedding, top));
  table.forEach((_, count, spell) => {
    const word = spell();
    addWord(total, count);
    addWord(
      regions[counters.reduce((mask, counter, index) => mask | (Number(counter.knows(word, count)) << index), 0)],
      count,
    );
  });
  return { ...total, embeddings: counters.map((counter) => counter.finish(total.tokens)), regions };
}

class GapCounter {
  readonly #embedding: Embedding;
  readonly #folded: Set<string>;
  readonly #missing = { words: 0, tokens: 0 };
  readonly #caseOrWidth = { words: 0, tokens: 0 };
  readonly #frequent: TopK;
  readonly #offered: string[] = [];

  constructor(embedding: Embedding, top: number) {
    this.#embedding = embedding;
    this.#folded = new Set(embedding.words.map(foldCaseAndWidth));
    this.#frequent = new TopK(top);
  }

  /** Counts the word as a gap if the embedding lacks it. */
  knows(word: string, count: number): boolean {
    if (this.#embedding.rowInText(word) !== undefined) return true;
    addWord(this.#missing, count);
    if (this.#folded.has(foldCaseAndWidth(word))) addWord(this.#caseOrWidth, count);
    if (count > this.#frequent.threshold) this.#frequent.offer(this.#offered.push(word) - 1, count);
    return false;
  }

  finish(tokens: number): Gaps {
    const mostFrequent = this.#frequent.best().map(({ row, score }) => ({ word: this.#offered[row], count: score }));
    return {
      missing: this.#missing,
      missingShare: this.#missing.tokens / tokens,
      caseOrWidth: this.#caseOrWidth,
      mostFrequent,
    };
  }
}
