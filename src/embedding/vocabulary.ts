import { distance } from "fastest-levenshtein";
import { InputError } from "../errors.js";
import { foldCaseAndWidth } from "../text/tokenizer/normalize.js";
import { counted, grouped, quoted } from "../wording.js";
import { WordIndex } from "./word-index.js";

const MAX_WORDS = 2 ** 24;
/** A few words are found sooner by walking the list than by building the index. */
const WALKS_BEFORE_INDEX = 8;
const SUGGESTIONS = 5;

export function checkWordCount(count: number, holder: string): void {
  if (count > MAX_WORDS) {
    throw new InputError(`${holder} has ${counted(count, "word")}, and the limit is ${grouped(MAX_WORDS)}.`, {
      code: "OVER_LIMIT",
      limit: MAX_WORDS,
      found: count,
    });
  }
}

/** A query named a word that the embedding lacks. */
export class UnknownWordError extends InputError {
  override name = "UnknownWordError";
  readonly word: string;
  /** Known words with a near spelling, the nearest first; or the nodes that share this name. */
  readonly suggestions: string[];

  constructor(word: string, suggestions: string[], { areSenses = false } = {}) {
    const hint = suggestions.length
      ? `Near spellings: ${suggestions.map(quoted).join(", ")}.`
      : "No word is spelt like it.";
    const choice = `${quoted(word)} names ${suggestions.length} nodes. Give one of ${suggestions.slice(0, 20).map(quoted).join(", ")}.`;
    super(areSenses ? choice : `${quoted(word)} is not in the vocabulary. ${hint}`, { code: "UNKNOWN_WORD", word });
    this.word = word;
    this.suggestions = suggestions;
  }
}

/** Words in row order, with their counts in the corpus where these are known. */
export class Vocabulary {
  readonly words: readonly string[];
  /** 0 stands for an unknown count. */
  readonly counts?: Float64Array;
  #index?: WordIndex;
  #walks = 0;

  constructor(words: readonly string[], counts?: Float64Array, index?: WordIndex) {
    checkWordCount(words.length, "The vocabulary");
    this.words = words;
    this.counts = counts;
    this.#index = index;
  }

  find(word: string): number | undefined {
    if (!this.#index && this.#walks++ >= WALKS_BEFORE_INDEX) this.#index = new WordIndex(this.words);
    if (this.#index) return this.#index.find(word);
    const row = this.words.indexOf(word);
    return row < 0 ? undefined : row;
  }

  /** The word's row. Throws `UnknownWordError` if it has none. */
  require(word: string): number {
    const row = this.find(word);
    if (row === undefined) throw new UnknownWordError(word, this.#nearSpellings(word));
    return row;
  }

  concat(words: readonly string[]): Vocabulary {
    const counts = this.counts && new Float64Array(this.words.length + words.length);
    counts?.set(this.counts ?? []);
    return new Vocabulary(this.words.concat(words), counts);
  }

  #nearSpellings(word: string): string[] {
    const wanted = foldCaseAndWidth(word);
    const mostEdits = wanted.length < 4 ? 1 : 2;
    const byEdits: string[][] = [[], [], []];
    for (const known of this.words) {
      if (Math.abs(known.length - wanted.length) > mostEdits) continue;
      const edits = distance(wanted, foldCaseAndWidth(known));
      if (edits <= mostEdits && edits < wanted.length && byEdits[edits].length < SUGGESTIONS)
        byEdits[edits].push(known);
    }
    return byEdits.flat().slice(0, SUGGESTIONS);
  }
}
