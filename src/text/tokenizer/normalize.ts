import type { TextChoices } from "./options.js";

/** Full-width punctuation is left alone: Japanese dictionaries know it only in that form. */
const ODD_WIDTHS = /[０-９Ａ-Ｚａ-ｚ\uff61-\uff9f\u00a0\u3000]+/g;
/** Punctuation at the end more likely belongs to the sentence. */
const URL = /https?:\/\/[!#-;=?-~]*[\w/#=&%~-]/g;

export function normalizeText(
  text: string,
  { normalize, lowercase }: Pick<TextChoices, "normalize" | "lowercase">,
): string {
  const plain = normalize ? text.replace(ODD_WIDTHS, (run) => run.normalize("NFKC")).replace(URL, " ") : text;
  return lowercase ? plain.toLowerCase() : plain;
}

/** Equal for two words that differ only in letter case or width. */
export function foldCaseAndWidth(word: string): string {
  return word.normalize("NFKC").toLowerCase();
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
