import type { Quality, Scores } from "../align/maps/quality.js";
import { grouped } from "../wording.js";
import { columns } from "./print.js";

/** A table of scores on held-out words, with a name for each row. */
export function scoreTable(rows: readonly (readonly [name: string, scores: Scores])[]): string {
  return columns([
    ["Held out", "words", "P@1", "P@10", "cosine", "mean's cosine", "length ratio", "confidence"],
    ...rows.map(([name, scores]) => [
      name,
      grouped(scores.words),
      ...[scores.precisionAt1, scores.precisionAt10, scores.cosine, scores.meanCosine].map((value) => value.toFixed(3)),
      ...[scores.lengthRatio, scores.confidence].map((value) => value.toFixed(2)),
    ]),
  ]);
}

/** The table of a map's scores. `subwords` are those of words that only n-grams gave. */
export function qualityTable(quality: Quality, subwords?: Scores): string {
  const thirds = ["most confident", "middling", "least confident"];
  return scoreTable([
    ["all", quality],
    ...quality.byFrequency.map((band) => [`rows ${grouped(band.firstRow)}-${grouped(band.lastRow)}`, band] as const),
    ...(quality.byConfidence.length === 3
      ? quality.byConfidence.map((band, index) => [thirds[index], band] as const)
      : []),
    ...(subwords ? [["from subwords", subwords] as const] : []),
  ]);
}
