import { InputError } from "../errors.js";
import { quoted } from "../wording.js";

export interface Term {
  readonly word: string;
  readonly sign: 1 | -1;
}

const SPACED_OPERATOR = /(?:^|[ \u3000]+)([-+−＋－])[ \u3000]+/;
const ANY_OPERATOR = /[ \u3000]*([-+−＋－])[ \u3000]*/;

function splitTerms(expression: string, operator: RegExp, firstSign: 1 | -1): Term[] {
  const parts = expression.split(operator);
  const terms: Term[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    if (at === 0 && parts[0] === "" && parts.length > 1) continue;
    terms.push({ word: parts[at], sign: at === 0 ? firstSign : "+＋".includes(parts[at - 1]) ? 1 : -1 });
  }
  return terms;
}

/** Reads "king - man + woman". The spaces may be left out, but a known word such as "e-mail" is never split. */
export function parseExpression(expression: string, isKnown: (word: string) => boolean): Term[] {
  const terms = splitTerms(expression.replace(/^ +| +$/g, ""), SPACED_OPERATOR, 1).flatMap((term) => {
    if (isKnown(term.word)) return [term];
    const pieces = splitTerms(term.word, ANY_OPERATOR, term.sign);
    // Hyphens alone more likely make an unknown compound than a subtraction.
    return /[+＋]|^[-−－]| [-−－]/.test(term.word) ? pieces : [term];
  });
  if (terms.some(({ word }) => word === "")) {
    throw new InputError(`A word is missing in ${quoted(expression)}. Write it like "king - man + woman".`, {
      code: "MALFORMED",
      found: expression,
    });
  }
  return terms;
}
