import type { Quality, Scores } from "../align/maps/quality.js";
import { grouped } from "../wording.js";
import { columns } from "./print.js";

/** The table of a map's scores on held-out words. */
export function qualityTable(quality: Quality): string {
  const row = (name: string, scores: Scores) => [
    name,
    grouped(scores.words),
    ...[scores.precisionAt1, scores.precisionAt10, scores.cosine, scores.meanCosine].map((value) => value.toFixed(3)),
    ...[scores.lengthRatio, scores.confidence].map((value) => value.toFixed(2)),
  ];
  const thirds = ["most confident", "middling", "least confident"];
  return columns([
    ["Held out", "words", "P@1", "P@10", "cosine", "mean's cosine", "length ratio", "confidence"],
    row("all", quality),
    ...quality.byFrequency.map((band) => row(`rows ${grouped(band.firstRow)}-${grouped(band.lastRow)}`, band)),
    ...(quality.byConfidence.length === 3 ? quality.byConfidence.map((band, index) => row(thirds[index], band)) : []),
  ]);
}
