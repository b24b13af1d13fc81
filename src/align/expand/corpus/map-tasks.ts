// What threads do with the descriptions of words. Each is used as soon as it is made, so few are held at a time.
import { estimate, type Regression } from "../../../math/regression.js";
import { setLength } from "../../../math/vector.js";
import { defineTask } from "../../../runtime/pool.js";
import { DenseRows, type SentMatrix } from "../../../storage/dense-rows.js";
import { sumGram } from "../../maps/gram-task.js";
import { confidenceOf } from "../../maps/learn.js";
import { FEATURES, featuresOf, type Projection, projectRows } from "../../maps/projection.js";
import { BANDS, bandOf } from "./bands.js";
import { describeInTiles, type Evidence, type Words } from "./describe.js";

export interface TextMap {
  readonly projection: Projection;
  readonly confidence: Regression;
  readonly logLength: Regression;
}

interface Job {
  readonly evidence: Evidence;
  readonly words: Words;
}

/** What confidence and length are estimated from. All are zero for a word of which nothing is known. */
export function predictorsOf(projected: Float32Array, count: number, spelling: number): Float32Array {
  const predictors = new Float32Array(projected.length + BANDS.length + 1);
  if (projected[0] === 0) return predictors;
  predictors.set(projected);
  predictors[0] = Math.log(1 + Math.min(count, 500));
  predictors[projected.length + bandOf(count)] = 1;
  predictors[predictors.length - 1] = Math.log(spelling + 0.01);
  return predictors;
}

/** Adds the Gram matrix of the words' rows beside their true vectors to `sums`. With `out`, keeps the rows there. */
export function sumDescriptions({ evidence, words, sums, out }: Job & { sums: Float64Array; out?: SentMatrix }) {
  const found: number[] = [];
  for (const { first, rows, strengths } of describeInTiles(evidence, words)) {
    // A row of zeros teaches nothing.
    const source = [...strengths.keys()].filter((place) => rows.row(place).some(Boolean));
    const pairs = { source, target: source.map((place) => words.ownRows[first + place]) };
    sumGram({ source: rows, target: evidence.base, pairs, unit: true }, sums);
    if (out) DenseRows.received(out).write(first, rows.blocks[0]);
    found.push(...strengths);
  }
  return found;
}

/** Writes the words' vectors to `out`, and returns their confidences. */
export function mapWords({ evidence, words, map, out }: Job & { map: TextMap; out: SentMatrix }): number[] {
  const confidences: number[] = [];
  for (const { first, rows, strengths } of describeInTiles(evidence, words)) {
    const vectors = DenseRows.received(out).slice(first, first + rows.rowCount);
    const features = new Float32Array(FEATURES * rows.rowCount);
    projectRows({
      projection: map.projection,
      source: rows,
      rows: Uint32Array.from(strengths.keys()),
      vectors,
      features,
    });
    for (const [place, strength] of strengths.entries()) {
      const predictors = predictorsOf(featuresOf({ vectors, features }, place), words.counts[first + place], strength);
      const vector = vectors.row(place);
      // Where nothing is known, the mean is all that can be said.
      if (predictors[0] === 0) vector.set(map.projection.mean);
      setLength(vector, Math.exp(estimate(map.logLength, predictors)));
      confidences.push(confidenceOf(map.confidence, predictors));
    }
  }
  return confidences;
}

export const descriptionTask = defineTask(import.meta.url, sumDescriptions);
export const mapTask = defineTask(import.meta.url, mapWords);
