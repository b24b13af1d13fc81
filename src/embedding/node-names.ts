// Finds the nodes of a hierarchy by the names that people type.
import { foldCaseAndWidth } from "../text/tokenizer/normalize.js";

/** What tells apart nodes of one name: WordNet's sense, as in dog.n.01; a path, as in Home>Other; or an id. */
const SENSE = /\.[nvasr]\.(\d+)$/;

const keyOf = (name: string) => foldCaseAndWidth(name).trim().replace(/ *> */g, ">").replace(/[ _]+/g, " ");

/** A node's name without its sense, its path or its id. */
export function labelOf(name: string): string {
  return (
    name
      .slice(name.lastIndexOf(">") + 1)
      .replace(SENSE, "")
      .replace(/ \([\w:]*\d\)$/, "") || name
  );
}

export class NodeNames {
  readonly #words: readonly string[];
  readonly #rows = new Map<string, number[]>();

  constructor(words: readonly string[]) {
    this.#words = words;
    for (const [row, word] of words.entries()) {
      for (const key of new Set([word, labelOf(word)].map(keyOf))) {
        if (this.#rows.get(key)?.push(row) === undefined) this.#rows.set(key, [row]);
      }
    }
  }

  /** The nodes that a name may mean, in any letter case, in order of name. */
  candidates(name: string): number[] {
    const rows = this.#rows.get(keyOf(name)) ?? [];
    const whole = rows.filter((row) => keyOf(this.#words[row]) === keyOf(name));
    return (whole.length > 0 ? whole : rows).toSorted((a, b) => (this.#words[a] < this.#words[b] ? -1 : 1));
  }

  /** The only candidate, or the word's first and so most frequent sense. */
  find(name: string): number | undefined {
    const rows = this.candidates(name);
    const firsts = rows.filter((row) => Number(SENSE.exec(this.#words[row])?.[1]) === 1);
    return rows.length === 1 ? rows[0] : firsts.length === 1 ? firsts[0] : undefined;
  }
}
