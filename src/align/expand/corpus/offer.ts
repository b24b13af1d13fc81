// Adds the words of a corpus, and says how far each band of them can be trusted.
import type { Embedding } from "../../../embedding/embedding.js";
import { pointRows } from "../../../embedding/geometry.js";
import { type Scores, scoresOf } from "../../maps/quality.js";
import type { Additions } from "../additions.js";
import { BANDS, bandOf, byBand } from "./bands.js";
import type { LearntText } from "./learn.js";
import { applyTextMap } from "./text-map.js";

export interface Band {
  /** The words that the corpus has from `least` to `most` times. The last band has no `most`. */
  least: number;
  most?: number;
  added: number;
  /** Absent where the corpus has too few of the base's words in this band. */
  heldOut?: Scores;
}

export interface TextReport {
  /** The base's own words that the corpus uses. */
  shared: number;
  /** Words that got their vector from the text alone. */
  added: number;
  /** Words of a donor or of an earlier expansion, whose vector was averaged with the text's. */
  improved: number;
  heldOut: Scores;
  bands: Band[];
}

export async function offerText(
  base: Embedding,
  { map, described, tested, shared, wanted }: LearntText,
  { additions, name, minConfidence }: { additions: Additions; name: string; minConfidence: number },
): Promise<TextReport> {
  const added = BANDS.map(() => 0);
  let improved = 0;
  const { vectors, confidences } = await applyTextMap(map, described, wanted);
  const points = pointRows(vectors, base.space);
  const isNew = wanted.map(({ word, count }, place) => {
    if (confidences[place] < minConfidence) return false;
    const isImproved = additions.improve(word, points.row(place), confidences[place], count);
    if (isImproved) improved++;
    else added[bandOf(count)]++;
    return !isImproved;
  });
  const [words, counts] = [wanted.map(({ word }) => word), wanted.map(({ count }) => count)];
  additions.take(name, { words, points, confidences, counts }, (place) => isNew[place]);
  const bands = byBand(tested).map((outcomes, band) => ({
    least: BANDS[band],
    most: BANDS[band + 1] && BANDS[band + 1] - 1,
    added: added[band],
    heldOut: outcomes.length > 0 ? scoresOf(outcomes) : undefined,
  }));
  return { shared, added: added.reduce((sum, count) => sum + count), improved, heldOut: scoresOf(tested), bands };
}
