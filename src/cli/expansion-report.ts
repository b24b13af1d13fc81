// The report of `expand`: its tables, and then what they mean in plain words.
import type { Band, TextReport } from "../align/expand/corpus/offer.js";
import type { DonorReport } from "../align/expand/donors.js";
import type { Expansion, Share } from "../align/expand/expand.js";
import { counted, grouped } from "../wording.js";
import { percent } from "./print.js";
import { qualityTable, scoreTable } from "./quality.js";

/** Fewer held-out words than this give no figure worth a verdict. */
const FEWEST_FOR_VERDICT = 20;
const VERDICTS = [
  [0.7, "Trust these."],
  [0.45, "Most are near their place."],
  [0.2, "Expect the right topic, not the exact meaning."],
  [0, "Take these as rough guesses."],
] as const;

function seen({ least, most }: Band): string {
  if (most === undefined) return `seen ${least} times or more`;
  return most === 1 ? "seen once" : `seen ${least} to ${most} times`;
}

function donorLines({ name, added, shared, method, heldOut, subwords }: DonorReport): string {
  const table = heldOut ? ` Method: ${method}.\n${qualityTable(heldOut, subwords?.heldOut)}` : "";
  return `Added ${counted(added, "word")} from ${name}, which shares ${counted(shared, "word")} with the base.${table}`;
}

function textLines({ shared, heldOut, bands }: TextReport): string {
  const rows = bands.flatMap((band) => (band.heldOut ? [[seen(band), band.heldOut] as const] : []));
  return `The text uses ${counted(shared, "word")} of the base.\n${scoreTable([["all", heldOut], ...rows])}`;
}

function verdict({ words = 0, precisionAt10 = 0 } = {}): string {
  if (words < FEWEST_FOR_VERDICT) return "too few such words could be tested.";
  const [, advice] = VERDICTS.find(([least]) => precisionAt10 >= least) ?? VERDICTS[3];
  return `${Math.round(100 * precisionAt10)} in 100. ${advice}`;
}

function summary({ added, refreshed, donors, text, corpus, coverage }: Expansion["report"]): string[] {
  const shares = ({ words, tokens }: Share) => `${percent(tokens)} of tokens and ${percent(words)} of words`;
  const trust = [
    ...donors
      .filter((donor) => donor.added > 0)
      .map((donor) => `  ${grouped(donor.added)} from ${donor.name}: ${verdict(donor.heldOut)}`),
    ...(text?.bands ?? [])
      .filter((band) => band.added > 0)
      .toReversed()
      .map((band) => `  ${grouped(band.added)} ${seen(band)}: ${verdict(band.heldOut)}`),
  ];
  const lines = [
    `Added ${counted(added, "word")} in all.`,
    refreshed > 0 && `Refreshed ${counted(refreshed, "word")}.`,
    text?.improved && `Improved ${counted(text.improved, "word")} of a donor or of an earlier run with the text.`,
    corpus?.terms && `Kept ${counted(corpus.terms, "name")} whole that the tokenizer used to split.`,
    corpus?.aliases && `Linked ${counted(corpus.aliases, "other spelling")} to a word's row.`,
    corpus?.leftOut.words &&
      `Left out ${counted(corpus.leftOut.words, "string")} (${counted(corpus.leftOut.tokens, "token")}): addresses, numbers and debris.`,
    coverage && `Coverage of the corpus: ${shares(coverage.before)} before, ${shares(coverage.after)} after.`,
    trust.length > 0 && "How often a hidden word of the base came back with its true vector among the ten nearest:",
    ...trust,
  ];
  return lines.filter((line) => typeof line === "string");
}

export function describeExpansion(report: Expansion["report"]): string {
  return [
    ...report.donors.map(donorLines),
    ...(report.text ? [textLines(report.text)] : []),
    summary(report).join("\n"),
  ].join("\n\n");
}
