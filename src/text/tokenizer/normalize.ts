import type { TextChoices } from "./options.js";

/** Full-width punctuation is left alone: Japanese dictionaries know it only in that form. */
const ODD_WIDTHS = /[０-９Ａ-Ｚａ-ｚ\uff61-\uff9f\u00a0\u3000]+/g;
/** Punctuation at the end more likely belongs to the sentence. */
const URL = /https?:\/\/[!#-;=?-~]*[\w/#=&%~-]/g;

/** Variation selectors, but for the two that make emoji; and spaces without width. */
const INVISIBLE = /[\ufe00-\ufe0d\u200b\ufeff]|\udb40[\udd00-\uddef]/g;
/** What PDF readers give for ordinary characters: radicals for kanji, and ligatures. */
const LOOKALIKES = /[\u2e80-\u2fd5\ufb00-\ufb06]/g;
/** The radicals of Japanese fonts that NFKC leaves alone, each followed by its kanji. */
const RADICALS = "⺠民⻁虎⻄西⻑長⻘青⻝食⻣骨⻤鬼⻨麦⻩黄⻫斉⻭歯⻯竜⻲亀";
/** Aozora Bunko's notes, its readings in kana, and the bar that marks where a reading starts. */
const AOZORA =
  /※?［＃(?:[^［］\n]|［[^［］\n]{0,200}］){0,500}］|｜(?=[^｜《\n]{1,40}《[^》\n]{1,60}》)|《(?:(?<=[^\n\s\p{P}ぁ-ヺ]《|］《)[ぁ-ヾ／＼″ 　]{1,60}|(?<=｜[^｜《\n]{1,40}《)[^》\n]{1,60})》/gu;
const AOZORA_LEGEND = /^-{20,}\n【テキスト中に現れる記号について】[\s\S]{0,3000}?\n-{20,}$/gm;

/** Lines are kept, since documents are counted by them. */
function withPlainCharacters(text: string): string {
  if (!/[\u0300-\uffff]/.test(text)) return text;
  const prose = /[《＃]/.test(text)
    ? text.replace(AOZORA_LEGEND, (legend) => legend.replace(/.+/g, "")).replace(AOZORA, "")
    : text;
  const ordinary = (odd: string) =>
    RADICALS.includes(odd) ? RADICALS[RADICALS.indexOf(odd) + 1] : odd.normalize("NFKC");
  return prose.replace(INVISIBLE, "").replace(LOOKALIKES, ordinary).normalize("NFC");
}

export type Spelling = Pick<TextChoices, "normalize" | "lowercase"> & { readonly textRules?: number };

export function normalizeText(text: string, { normalize, lowercase, textRules }: Spelling): string {
  let plain = normalize ? text.replace(ODD_WIDTHS, (run) => run.normalize("NFKC")).replace(URL, " ") : text;
  if (normalize && textRules !== 1) plain = withPlainCharacters(plain);
  return lowercase ? plain.toLowerCase() : plain;
}

/** Equal for two words that differ only in letter case or width. */
export function foldCaseAndWidth(word: string): string {
  return word.normalize("NFKC").toLowerCase();
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
