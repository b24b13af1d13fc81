import type { TextChoices } from "./options.js";

/** Full-width punctuation is left alone: Japanese dictionaries know it only in that form. */
const WIDTH_VARIANTS = String.raw`０-９Ａ-Ｚａ-ｚ\uff61-\uff9f\u00a0\u3000`;
const ODD_WIDTHS = new RegExp(`[${WIDTH_VARIANTS}]+`, "g");
/** Punctuation at the end more likely belongs to the sentence. */
const URL = /https?:\/\/[!#-;=?-~]*[\w/#=&%~-]/g;

/** Variation selectors, but for the two that make emoji; soft hyphens; and spaces and marks without width. */
const INVISIBLE = /[\ufe00-\ufe0d\u00ad\u200b\u200e\u200f\ufeff]|\udb40[\udd00-\uddef]/g;
/** What PDF readers give for ordinary characters: radicals for kanji, and ligatures. */
const LOOKALIKES = /[\u2e80-\u2fd5\ufb00-\ufb06]/g;
/** The radicals of Japanese fonts that NFKC leaves alone, each followed by its kanji. */
const RADICALS = "⺠民⻁虎⻄西⻑長⻘青⻝食⻣骨⻤鬼⻨麦⻩黄⻫斉⻭歯⻯竜⻲亀";
/** Aozora Bunko's notes, its readings in kana, and the bar that marks where a reading starts. */
const AOZORA =
  /※?［＃(?:[^［］\n]|［[^［］\n]{0,200}］){0,500}］|｜(?=[^｜《\n]{1,40}《[^》\n]{1,60}》)|《(?:(?<=[^\n\s\p{P}ぁ-ヺ]《|］《)[ぁ-ヾ／＼″ 　]{1,60}|(?<=｜[^｜《\n]{1,40}《)[^》\n]{1,60})》/gu;
const AOZORA_SIGN = /［＃|｜[^｜《\n]{1,40}《/;
/** Elsewhere such brackets mostly hold titles, so only hiragana count as a reading, and not after a word for a work. */
const LONE_RUBY = /《(?<=[\p{sc=Han}々]《)(?<![作品画曲題書説像集組]《)[ぁ-ゖ]{1,30}》/gu;
const LEGEND_TITLE = "【テキスト中に現れる記号について】";
const AOZORA_LEGEND = new RegExp(`^-{20,}\\n${LEGEND_TITLE}[^]{0,3000}?\\n-{20,}$`, "gm");

/** A line that has one of these needs more than its widths mended: combining marks and jamo, and what the rules above start with. */
const RARE_CHARACTERS = String.raw`\u0300-\u036f\u0653-\u0655\u093c\u00ad\u1161-\u11c2\u200b\u200e\u200f\u2e80-\u2fd5《\u3099\u309a\uf900-\ufb06\ufe00-\ufe0d\ufeff［\udb40`;
const RARE = new RegExp(`[${RARE_CHARACTERS}]`);
/** A little more than both, in under 16 ranges, which the engine tests twice as fast. So ordinary text takes one pass. */
const ODD_OR_RARE =
  /[\u0300-\u036f\u0653-\u0655\u093c\u3099-\u309a\u00a0\u00ad\u1161-\u11c2\u200b-\u200f\u2e80-\u3000《\udb40\uf900-\ufeff０-９Ａ-ｚ\uff61-\uff9f]+/g;

function plainLine(line: string, isAozora: boolean): string {
  const ordinary = (odd: string) =>
    RADICALS.includes(odd) ? RADICALS[RADICALS.indexOf(odd) + 1] : odd.normalize("NFKC");
  return line
    .replace(isAozora ? AOZORA : LONE_RUBY, "")
    .replace(INVISIBLE, "")
    .replace(LOOKALIKES, ordinary)
    .normalize("NFC");
}

const plainWidths = (text: string) => text.replace(ODD_WIDTHS, (run) => run.normalize("NFKC"));

/** Line ends are kept, since documents are counted by them. */
function plainCharacters(text: string): string {
  const rareAt: number[] = [];
  let shift = 0;
  const plain = text.replace(ODD_OR_RARE, (run, at: number) => {
    if (RARE.test(run)) rareAt.push(at + shift);
    const mended = plainWidths(run);
    shift += mended.length - run.length;
    return mended;
  });
  if (rareAt.length === 0) return plain;
  const isAozora = rareAt.some((at) => AOZORA_SIGN.test(plain.slice(Math.max(0, at - 41), at + 4)));
  let [prose, done] = ["", 0];
  for (const at of rareAt) {
    if (at < done) continue;
    const [start, end] = [plain.lastIndexOf("\n", at) + 1, plain.indexOf("\n", at) + 1 || plain.length];
    prose += plain.slice(done, start) + plainLine(plain.slice(start, end), isAozora);
    done = end;
  }
  prose += plain.slice(done);
  return prose.includes(LEGEND_TITLE) ? prose.replace(AOZORA_LEGEND, (legend) => legend.replace(/.+/g, "")) : prose;
}

export type Spelling = Pick<TextChoices, "normalize" | "lowercase"> & { readonly textRules?: number };

export function normalizeText(text: string, { normalize, lowercase, textRules }: Spelling): string {
  const plain = normalize ? (textRules === 1 ? plainWidths : plainCharacters)(text).replace(URL, " ") : text;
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
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}
