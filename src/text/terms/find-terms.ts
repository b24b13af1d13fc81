// Names that the analyser cuts into pieces: runs of nouns that keep recurring as a whole.
import { forEachPassage, PASSAGE_BUFFER_IDS, type SpoolView } from "../corpus/passages.js";
import type { Piece } from "../corpus/sources.js";
import { openLookup, type WordEntry } from "../tokenizer/japanese/lookup.js";
import { normalizeText } from "../tokenizer/normalize.js";
import type { TextSettings } from "../tokenizer/options.js";

const MOST_PIECES = 6;
/** Past this many distinct runs, the rarest are forgotten. */
const MOST_RUNS = 2 ** 20;
/** The least share of its rarest piece's occurrences that a name must account for. */
const LEAST_COHESION = 0.25;

/** These follow a name, and say something of it. */
const NO_PART_OF_A_NAME = /^[製氏風内中用系的版等様型別側当同各]$/;

enum Kind {
  Other,
  Hyphen,
  /** May stand only between two pieces. */
  Connector,
  Digits,
  /** May end a name, and not start one. */
  Suffix,
  Common,
  Katakana,
  Latin,
  Name,
}

export interface Term {
  word: string;
  count: number;
  /** How the analyser cuts it. */
  pieces: string[];
}

export interface EncodedTerm extends Term {
  readonly ids: readonly number[];
}

function kindOf(word: string, entries: readonly WordEntry[]): Kind {
  if (word === "-") return Kind.Hyphen;
  if (word === "・") return Kind.Connector;
  if (/^\d{1,4}$/.test(word)) return Kind.Digits;
  if (/^[a-z]+$/i.test(word)) return Kind.Latin;
  if (!/^[\p{L}・]+$/u.test(word)) return Kind.Other;
  if (NO_PART_OF_A_NAME.test(word)) return Kind.Other;
  if (entries.length === 0) return /^\p{sc=Hiragana}+$/u.test(word) ? Kind.Other : Kind.Name;
  const isAny = (pattern: RegExp) => entries.some(({ tags }) => pattern.test(tags));
  if (isAny(/^(助詞|助動詞|連体詞)|非自立|代名詞|副詞可能|接尾,人名/) && !/^\p{sc=Han}{2}/u.test(word))
    return Kind.Other;
  if (/^名詞.*(固有名詞|人名|地名|組織名)/.test(entries[0].tags) && !isAny(/接尾/)) return Kind.Name;
  if (/^[ァ-ー]{2,}$/.test(word)) return Kind.Katakana;
  if (/^\p{sc=Hiragana}{1,2}$/u.test(word) || isAny(/接尾,(人名|助数詞)|副詞可能/)) return Kind.Other;
  if (isAny(/^名詞,(一般|普通名詞|サ変|固有名詞)/)) return Kind.Common;
  return isAny(/^名詞,接尾/) ? Kind.Suffix : Kind.Other;
}

/** Tokens do not show where the text had spaces, so this takes note as the text is read. */
export class Spacing {
  /** Latin names that end in digits with no space, as AKB48. */
  readonly forms = new Set<string>();
  /** How often two characters have a space between them. */
  readonly #gaps = new Map<string, number>();

  /** At most so many occurrences of the pieces in a row were apart in the text. */
  timesApart(pieces: readonly string[]): number {
    return Math.max(
      ...pieces.slice(1).map((piece, at) => this.#gaps.get(`${pieces[at].at(-1)}${piece[0]}`.toLowerCase()) ?? 0),
    );
  }

  add({ content }: Piece): void {
    if (typeof content !== "string" || this.forms.size + this.#gaps.size > MOST_RUNS || !/[ぁ-\u9fff]/.test(content))
      return;
    for (const { 0: spaces, index } of content.matchAll(/[ \t\u3000\u00a0]+/g)) {
      const gap = `${content[index - 1]}${content[index + spaces.length]}`.toLowerCase();
      this.#gaps.set(gap, (this.#gaps.get(gap) ?? 0) + 1);
    }
    for (const [form] of content.matchAll(
      /(?<![\w\-Ａ-Ｚａ-ｚ])[A-Za-zＡ-Ｚａ-ｚ]{2,20}[0-9０-９]{1,4}(?![\w.\-Ａ-Ｚａ-ｚ０-９])/g,
    ))
      this.forms.add(normalizeText(form, { normalize: true, lowercase: true }));
  }
}

/** A name has a proper or an unknown piece, or is all in katakana. Words in Latin letters were apart in the text. */
function isName(kinds: readonly Kind[], word: string, spacing: Spacing): boolean {
  if (kinds.includes(Kind.Digits))
    return kinds.length === 2 && kinds[0] === Kind.Latin && spacing.forms.has(word.toLowerCase());
  if (kinds[0] === Kind.Suffix || kinds.some((kind, at) => kind === Kind.Latin && kinds[at + 1] === Kind.Latin))
    return false;
  if (kinds.includes(Kind.Connector)) return /^[ァ-ー]+$/.test(word);
  return kinds.includes(Kind.Name) || /^[ァ-ー]+$/.test(word);
}

function countRuns(spool: SpoolView, kinds: Uint8Array): Map<string, number> {
  const runs = new Map<string, number>();
  const ids = new Uint32Array(PASSAGE_BUFFER_IDS);
  let floor = 1;
  forEachPassage(spool, ids, (start, end) => {
    for (let at = start; at < end; at++) {
      if (kinds[ids[at]] <= Kind.Digits) continue;
      const first = at;
      let strongest = kinds[ids[at]];
      const goesOn = () =>
        kinds[ids[at + 1]] > Kind.Digits ||
        (kinds[ids[at + 1]] === Kind.Digits && kinds[ids[at]] === Kind.Latin) ||
        (kinds[ids[at + 1]] === Kind.Connector && kinds[ids[at + 2]] > Kind.Common);
      while (kinds[ids[at]] !== Kind.Digits && goesOn()) strongest = Math.max(strongest, kinds[ids[++at]]);
      if (at === first || at - first >= MOST_PIECES || strongest <= Kind.Common) continue;
      // The end of a longer name, as in Wi-Fiルーター.
      if (kinds[ids[first]] === Kind.Latin && kinds[ids[first - 1]] === Kind.Hyphen) continue;
      const key = ids.subarray(first, at + 1).join();
      runs.set(key, (runs.get(key) ?? 0) + 1);
    }
    if (runs.size < MOST_RUNS) return;
    for (const [key, count] of runs) if (count <= floor) runs.delete(key);
    if (runs.size > MOST_RUNS / 2) floor++;
  });
  return runs;
}

/** The terms of an encoded Japanese corpus, the surest first. `words` and `counts` are by id. */
export function findTerms(
  spool: SpoolView,
  { words, counts }: { words: readonly string[]; counts: readonly number[] },
  { settings, spacing, minCount }: { settings: TextSettings; spacing: Spacing; minCount: number },
): EncodedTerm[] {
  const lookUp = openLookup(settings);
  const kinds = Uint8Array.from(words, (word, id) => {
    // A rare word is in no term, but it still makes the run that it stands in another run.
    if (counts[id] < minCount) return /^[\p{sc=Han}ァ-ー]+$/u.test(word) ? Kind.Common : Kind.Other;
    return kindOf(word, lookUp(word));
  });
  const terms: (EncodedTerm & { score: number })[] = [];
  for (const [key, count] of countRuns(spool, kinds)) {
    if (count < minCount) continue;
    const ids = key.split(",").map(Number);
    const pieces = ids.map((id) => words[id]);
    const word = pieces.join("");
    // Letters and digits are checked by their whole form.
    if (kinds[ids[1]] !== Kind.Digits && count - spacing.timesApart(pieces) < minCount) continue;
    const cohesion = count / Math.min(...ids.map((id) => counts[id]));
    if (
      cohesion >= LEAST_COHESION &&
      isName(
        ids.map((id) => kinds[id]),
        word,
        spacing,
      )
    )
      terms.push({ word, count, pieces, ids, score: count * cohesion });
  }
  // A term with one more noun on it, such as a title after a name, is no name of its own.
  const countOf = new Map(terms.map(({ word, count }) => [word, count]));
  const extendsAnother = ({ pieces, count }: Term) =>
    [pieces.slice(1), pieces.slice(0, -1)].some((rest) => (countOf.get(rest.join("")) ?? 0) > count);
  const whole = terms.filter((term) => !extendsAnother(term)).sort((a, b) => b.score - a.score);
  return [...new Map(whole.map(({ score: _, ...term }) => [term.word, term])).values()];
}
