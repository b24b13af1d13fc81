// In text of several languages, finds the lines that need another tokenizer than the rest.
import type { TextSettings } from "./options.js";
import { UNSPACED_SCRIPTS } from "./words.js";

type Kind = TextSettings["tokenizer"];

const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "gu");
/** What no single word has: a stop attached to it, several particles between its parts, or the length of a sentence. */
const UNSEGMENTED =
  /[ぁ-ゖ][。、]|(?:[ぁ-ゖ][ァ-ー一-鿿]+[ぁ-ゖ]*?){3}[ぁ-ゖ]|[一-鿿][，。][一-鿿]|[\u0e00-\u0eff]{25}/;
const CHINESE_OR_THAI = /^(?=.*[一-鿿]，[一-鿿]).*[的了是在我这這们們不有]|[\u0e01-\u0eff]{4}/;
const SHORTEST_RUN = 24;
const JUDGED_LENGTH = 2000;

/** Where the next run of characters from Thai up starts that is longer than any word, or -1. It reads few of them. */
function findLongRun(text: string, from: number): number {
  const isUnspaced = (at: number) => text.charCodeAt(at) >= 0xe00;
  for (let last = from + SHORTEST_RUN - 1; last < text.length; ) {
    let at = last;
    while (at > last - SHORTEST_RUN && isUnspaced(at)) at--;
    if (at === last - SHORTEST_RUN) return at + 1;
    last = at + SHORTEST_RUN;
  }
  return -1;
}

const finder = (pattern: RegExp) => (text: string, from: number) => {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? -1;
};

/** By the usual tokenizer, a quick search for what each line has that needs another. */
const FIND_HINT: Record<Kind, (text: string, from: number) => number> = {
  whitespace: finder(/[ぁ-ヺ一-鿿\u0e00-\u0eff]/g),
  words: finder(/[ぁ-ヺ]/g),
  japanese: finder(/[，\u0e01-\u0eff]|(?: [^\s\u3000-\u9fff]+){4}/g),
};

/** Japanese that is already tokens has such characters on every line, so the first look is for rarer signs. */
const FIND_UNSEGMENTED = [findLongRun, finder(/。(?<! 。)/g)];

const countOf = (pattern: RegExp, line: string) => line.match(pattern)?.length ?? 0;

/** `isAmongProse` says that other lines near it are not yet split into words. */
function tokenizerForLine(whole: string, usual: Kind, isAmongProse: boolean): Kind {
  const line = whole.slice(0, JUDGED_LENGTH);
  const isUnsegmented = usual === "whitespace" && UNSEGMENTED.test(line);
  if (usual === "whitespace" && !isUnsegmented && (!isAmongProse || /\S\s+\S/.test(line))) return usual;
  const [unspaced, kana] = [countOf(UNSPACED, line), countOf(/[ぁ-ヺ]/g, line)];
  if (usual === "japanese") {
    // Names of products and titles in Latin letters are part of Japanese text, and are cut as they are within a sentence.
    const isProse = unspaced === 0 && countOf(/ [\p{Ll}\p{Lo}]{2}/gu, line) >= 4;
    return isProse || (kana === 0 && CHINESE_OR_THAI.test(line)) ? "words" : usual;
  }
  // Japanese words average under two characters.
  if (isUnsegmented && unspaced < 4.5 * countOf(/[^\s -\u0dff]\S*/g, line)) return usual;
  return kana >= 0.1 * unspaced && unspaced >= 0.2 * line.length ? "japanese" : "words";
}

function* otherLines(text: string, usual: Kind, isAmongProse: boolean, findHint = FIND_HINT[usual]) {
  for (let at = findHint(text, 0), end = 0; at >= 0; at = findHint(text, end)) {
    const start = text.lastIndexOf("\n", at) + 1;
    end = text.indexOf("\n", at) + 1 || text.length;
    const kind = tokenizerForLine(text.slice(start, end), usual, isAmongProse);
    if (kind !== usual) yield { start, end, kind };
  }
}

export function hasOtherLines(text: string, usual: Kind): boolean {
  return (usual === "whitespace" ? FIND_UNSEGMENTED : [FIND_HINT[usual]]).some(
    (findHint) => !otherLines(text, usual, false, findHint).next().done,
  );
}

/** Cuts a text that `hasOtherLines` into runs of lines that each need one tokenizer. */
export function runsByTokenizer(text: string, usual: Kind): { kind: Kind; text: string }[] {
  const runs: { kind: Kind; end: number }[] = [];
  const add = (kind: Kind, end: number) => {
    if (end === (runs.at(-1)?.end ?? 0)) return;
    if (runs.at(-1)?.kind === kind) runs.pop();
    runs.push({ kind, end });
  };
  for (const { start, end, kind } of otherLines(text, usual, true)) {
    add(usual, start);
    add(kind, end);
  }
  add(usual, text.length);
  return runs.map(({ kind, end }, place) => ({ kind, text: text.slice(runs[place - 1]?.end ?? 0, end) }));
}
