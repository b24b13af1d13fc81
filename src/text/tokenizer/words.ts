// Prose is split by a regular expression, which is many times as fast as Intl.Segmenter. Only scripts that are
// written without spaces need the segmenter's dictionaries.

export const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`\p{L}\p{N}\p{M}_\u200c\u200d\u00ad`;
/** These stay inside a word: don't, well-known, example.com, 3,000. */
const JOINER = String.raw`(?<=[${LETTER}]['’.-])[${LETTER}]|(?<=\d[,:])\d`;
/** A flag, or any other sign with its modifiers and the signs joined to it. */
const SIGN = new RegExp(
  String.raw`[^${LETTER} \t\n](?!${JOINER})(?:(?<=\p{RI})\p{RI})?(?:[\p{M}\p{EMod}\u{e0020}-\u{e007f}]|\u200d\p{ExtPict}?){0,32}`,
  "gu",
);
/** The segmenter takes quadratic time, so it gets short pieces. */
const UNSPACED_RUN = new RegExp(`(?:[${UNSPACED_SCRIPTS}]\\p{M}{0,8}){1,400}`, "gu");

let segmenter: Intl.Segmenter | undefined;

function segment(run: string): string {
  segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
  return ` ${Array.from(segmenter.segment(run), (part) => part.segment).join(" ")} `;
}

/** Puts spaces around each punctuation mark and symbol, and between the words of unspaced scripts. */
export function spaceWords(text: string): string {
  const spaced = text.replace(/[\p{Zs}\p{Zl}\p{Zp}](?<! )/gu, " ").replace(SIGN, " $& ");
  return spaced.replace(UNSPACED_RUN, segment);
}
