// In text of several languages, finds the lines that need another tokenizer than the rest.
import type { TextSettings } from "./options.js";
import { UNSPACED_SCRIPTS } from "./words.js";

type Kind = TextSettings["tokenizer"];

const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "gu");
/** Longer than a word, or a word with its stop attached. */
const UNSEGMENTED = /[ぁ-ゖ][。、]|[ぁ-ゖ][ァ-ー一-鿿]+[ぁ-ゖ]+[ァ-ー一-鿿]|[一-鿿]{10}|[一-鿿]，|[\u0e00-\u0eff]{25}/;
/** Quick to search for, and found in each line that needs another tokenizer. */
const HINTS: Record<Kind, RegExp> = {
  whitespace: new RegExp(UNSEGMENTED, "g"),
  words: /[ぁ-ヺ]/g,
  japanese: /(?: [^\s\u3000-\u9fff]+){5}|[一-鿿]，/g,
};

const countOf = (pattern: RegExp, line: string) => line.match(pattern)?.length ?? 0;

/** `isAmongProse` says that other lines near it are not yet split into words. */
export function tokenizerForLine(line: string, usual: Kind, isAmongProse = false): Kind {
  const mayDiffer = line.search(HINTS[usual]) >= 0 || (usual === "whitespace" && isAmongProse);
  if (!mayDiffer) return usual;
  const [unspaced, kana, tokens] = [UNSPACED, /[ぁ-ヺ]/g, /\S+/g].map((pattern) => countOf(pattern, line));
  if (usual === "japanese") {
    const isChinese = kana === 0 && unspaced >= 20 && line.includes("，");
    return isChinese || (unspaced === 0 && countOf(/\p{L}{2} /gu, line) >= 5) ? "words" : usual;
  }
  const isSegmented = UNSEGMENTED.test(line)
    ? unspaced < 4.5 * countOf(/[^\s\0-\u0dff]\S*/g, line)
    : !(isAmongProse && tokens === 1);
  if (unspaced === 0 || (usual === "whitespace" && isSegmented)) return usual;
  return kana >= 0.1 * unspaced && unspaced >= 0.2 * line.length ? "japanese" : "words";
}

export function hasOtherLines(text: string, usual: Kind): boolean {
  const hint = HINTS[usual];
  hint.lastIndex = 0;
  for (let found = hint.exec(text); found; found = hint.exec(text)) {
    hint.lastIndex = text.indexOf("\n", found.index) + 1 || text.length;
    if (tokenizerForLine(text.slice(text.lastIndexOf("\n", found.index) + 1, hint.lastIndex), usual) !== usual)
      return true;
  }
  return false;
}
