// The report on held-out words.
import { spearman } from "../../math/correlation.js";
import { mean, median } from "../../math/vector.js";
import { type Outcome, precisionAt } from "./held-out.js";

export interface Scores {
  words: number;
  /** How often the word's own vector is the nearest of all the target's, or among the ten nearest. */
  precisionAt1: number;
  precisionAt10: number;
  cosine: number;
  /** The cosine of always predicting the mean. */
  meanCosine: number;
  /** The median of the mapped length over the true one. */
  lengthRatio: number;
  confidence: number;
  /** The cosine once the mean is taken from both, which is what confidence estimates. */
  centredCosine: number;
}

export interface Quality extends Scores {
  /** Thirds of the words by their row in the source, the most frequent first. */
  byFrequency: (Scores & { firstRow: number; lastRow: number })[];
  /** Thirds of the words, the most confident first. */
  byConfidence: Scores[];
  /** Spearman's correlation of confidence and centred cosine. */
  confidenceCorrelation: number | null;
}

type Rated = Outcome & { readonly confidence: number };

export function scoresOf(outcomes: readonly Rated[]): Scores {
  const average = (field: "cosine" | "meanCosine" | "confidence" | "centredCosine") =>
    mean(outcomes.map((outcome) => outcome[field]));
  return {
    words: outcomes.length,
    precisionAt1: precisionAt(1, outcomes),
    precisionAt10: precisionAt(10, outcomes),
    cosine: average("cosine"),
    meanCosine: average("meanCosine"),
    lengthRatio: median(outcomes.map(({ length, trueLength }) => length / trueLength)),
    confidence: average("confidence"),
    centredCosine: average("centredCosine"),
  };
}

function thirds(outcomes: readonly Rated[], key: (outcome: Rated) => number): Rated[][] {
  const sorted = outcomes.toSorted((a, b) => key(a) - key(b));
  const cut = (third: number) => Math.round((third * sorted.length) / 3);
  return [0, 1, 2].map((third) => sorted.slice(cut(third), cut(third + 1))).filter(({ length }) => length > 0);
}

export function qualityOf(outcomes: readonly Rated[]): Quality {
  const rows = (band: Rated[]) => ({ firstRow: band[0].source + 1, lastRow: band[band.length - 1].source + 1 });
  return {
    ...scoresOf(outcomes),
    byFrequency: thirds(outcomes, ({ source }) => source).map((band) => ({ ...rows(band), ...scoresOf(band) })),
    byConfidence: thirds(outcomes, ({ confidence }) => -confidence).map(scoresOf),
    confidenceCorrelation: spearman(
      outcomes.map(({ confidence }) => confidence),
      outcomes.map(({ centredCosine }) => centredCosine),
    ),
  };
}

/**
 * Whether predictions are nearer to their own words than to others, by a paired t-test. It sees a weak map that
 * precision would miss in a large vocabulary.
 */
export function beatsChance(outcomes: readonly Outcome[]): boolean {
  const gains = outcomes.map(({ centredCosine, chanceCosine }) => centredCosine - chanceCosine);
  const gain = mean(gains);
  const deviation = Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)));
  // A handful of words can show no small effect, but an all but exact map needs no test.
  const isExact = outcomes.every(({ centredCosine }) => centredCosine > 0.9);
  return isExact || (gain > 1e-3 && gain * Math.sqrt(gains.length - 1) > (3.5 + 10 / gains.length) * deviation);
}
