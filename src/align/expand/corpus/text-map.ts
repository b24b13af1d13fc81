// The map from a word's description to the base's space, learnt on the base's own words that the corpus uses.
import { Matrix } from "ml-matrix";
import { InputError } from "../../../errors.js";
import { multiply } from "../../../math/products.js";
import { estimate, fitRegression, type Regression } from "../../../math/regression.js";
import { invertSymmetric } from "../../../math/symmetric.js";
import { addScaled, setLength } from "../../../math/vector.js";
import { forEachRange, type Pool } from "../../../runtime/pool.js";
import { DenseRows } from "../../../storage/dense-rows.js";
import { withSpread } from "../../maps/fit.js";
import { type Outcome, scoreHeldOut } from "../../maps/held-out.js";
import { bestProjection, confidenceOf } from "../../maps/learn.js";
import { PairedSpaces } from "../../maps/moments.js";
import { type Pairs, pairsAt } from "../../maps/pairs.js";
import { featuresOf, type Projection, project } from "../../maps/projection.js";
import type { Axes } from "./axes.js";
import { BANDS, bandOf } from "./bands.js";
import type { ContextSums } from "./contexts.js";
import { describeTask, SPELLING_SCALE } from "./describe-task.js";
import type { Entry } from "./entries.js";
import type { SpellingIndex } from "./spelling.js";

/** In words: the weight of the belief that a word lies where its window and its spelling point. */
const RIDGE = 2;
const [WINDOW_PRIOR, SPELLING_PRIOR] = [0.4, 1.1];
/** More of the documents' topic than the fit asks for. It costs no precision, and classifiers gain from it. */
const TOPIC_BOOST = 0.3;
const SPREADS = [1, 2, 6];
const BATCH_WORDS = 4096;

/** All that is known of the words that have a slot. */
export interface Evidence {
  readonly entries: readonly Entry[];
  readonly sums: ContextSums;
  readonly index: SpellingIndex;
  readonly matrix: DenseRows;
  readonly axes: Axes;
  readonly pool: Pool;
}

export interface TextMap {
  readonly projection: Projection;
  readonly confidence: Regression;
  readonly logLength: Regression;
}

export type Tested = Outcome & { readonly confidence: number; readonly count: number };

const rowWidth = ({ sums, matrix }: Evidence) => sums.widths.reduce((sum, width) => sum + width, matrix.dim);

/** Fills `out` with the rows of some slots, and returns the strength of each one's spelling. */
async function describe(evidence: Evidence, slots: readonly number[], out: DenseRows): Promise<Float32Array> {
  const { entries, sums, index, matrix: base, axes, pool } = evidence;
  const runner = pool.for(slots.length * base.dim * 1000);
  const strengths = new Float32Array(slots.length);
  await forEachRange(slots.length, BATCH_WORDS, runner.size, async (start, end) => {
    const part = slots.slice(start, end);
    const [words, ownRows] = [part.map((slot) => entries[slot].word), part.map((slot) => entries[slot].row ?? -1)];
    const job = {
      sums,
      base,
      mean: axes.mean,
      index,
      slots: part,
      words,
      counts: part.map((slot) => entries[slot].count),
      ownRows,
      out: out.slice(start, end),
    };
    strengths.set(await runner.run(describeTask, job), start);
  });
  return strengths;
}

/** What confidence and length are estimated from. All are zero for a word of which nothing is known. */
function predictorsOf(projected: Float32Array, count: number, spelling: number): Float32Array {
  if (projected[0] === 0) return new Float32Array(projected.length + BANDS.length + 1);
  const [, ...rest] = projected;
  const bands = BANDS.map((_, band) => Number(band === bandOf(count)));
  return Float32Array.of(Math.log(1 + Math.min(count, 500)), ...rest, ...bands, Math.log(spelling + 0.01));
}

/** Ridge regression toward a prior, so that a small corpus still gets the plain mean of contexts and spelling. */
async function fitChoices(
  spaces: PairedSpaces,
  parts: readonly Pairs[],
  { axes, sums }: Evidence,
): Promise<Projection[]> {
  const { xx, xy, yy, meanX, meanY, count } = await spaces.moments(parts, "unit");
  const [ridge, dim] = [RIDGE / count, yy.rows];
  const prior = Matrix.zeros(xx.rows, dim)
    .setSubMatrix(new Matrix(axes.directions).mul(WINDOW_PRIOR), 0, 0)
    .setSubMatrix(Matrix.eye(dim, dim, SPELLING_PRIOR / SPELLING_SCALE), xx.rows - dim, 0);
  const floats = (matrix: Matrix) => new Float32Array(matrix.to1DArray());
  const inverseOf = (matrix: Matrix, added: number) =>
    invertSymmetric(floats(Matrix.eye(matrix.rows, matrix.rows, added).add(matrix)));
  const plain = multiply(inverseOf(xx, ridge), floats(prior.mul(ridge).add(xy)), xx.rows).slice();
  const [documentDim, documentAt] = [Math.min(dim, sums.widths[3]), xx.rows - dim - sums.widths[3]];
  addScaled(
    plain.subarray(documentAt * dim, (documentAt + documentDim) * dim),
    axes.directions.slice(0, documentDim).flat(),
    TOPIC_BOOST,
  );
  // As in the `sharpened` map, this brings out the directions that tell a word from its neighbours.
  const sharpened = multiply(plain, inverseOf(yy, yy.trace() / dim + 1e-6), dim).slice();
  const [mean, centred] = [floats(meanY), { length: Math.sqrt(Math.max(0, yy.trace())), spread: 1 }];
  const [flat, sharp] = [plain, sharpened].map((linear) => {
    const weights = new Float32Array(linear.length + dim);
    weights.set(linear);
    weights.set(multiply(floats(meanX.clone().neg()), linear, xx.rows), linear.length);
    return { weights, mean, centred };
  });
  return [flat, ...SPREADS.map((spread) => withSpread(sharp, spread))];
}

/** The three lists are of slots. Validation words choose and calibrate the map, and test words measure it. Then all are fitted on. */
export async function learnTextMap(
  evidence: Evidence,
  parts: readonly [training: number[], validation: number[], test: number[]],
  candidates?: readonly number[],
): Promise<{ map: TextMap; tested: Tested[] }> {
  const { entries, matrix, pool } = evidence;
  const slots = parts.flat();
  const source = DenseRows.zeros(slots.length, rowWidth(evidence));
  const strengths = await describe(evidence, slots, source);
  let next = 0;
  const [training, validation, test] = parts.map((part) => ({
    source: part.map(() => next++),
    target: part.map((slot) => entries[slot].row as number),
  }));
  // A word with no known word near it and none spelt like it has a row of zeros, which teaches nothing.
  const examples = [training, validation, test].map((pairs) =>
    pairsAt(
      pairs,
      [...pairs.source.keys()].filter((place) => source.row(pairs.source[place]).some(Boolean)),
    ),
  );
  if (examples[0].source.length === 0)
    throw new InputError("No two of the base's words meet in the text, so there is nothing to learn from.", {
      code: "TOO_FEW_WORDS",
    });
  const spaces = new PairedSpaces(source, matrix, pool);
  const choices = await fitChoices(spaces, examples.slice(0, 1), evidence);
  const { best, outcomes: validated } = await bestProjection(spaces, choices, validation, training);

  const countOf = ({ source: place }: Outcome) => entries[slots[place]].count;
  const predictors = (outcome: Outcome) => predictorsOf(outcome.features, countOf(outcome), strengths[outcome.source]);
  const regress = (target: (outcome: Outcome) => number) =>
    fitRegression(validated.map(predictors), validated.map(target));
  const map = {
    projection: choices[best],
    confidence: regress(({ centredCosine }) => centredCosine),
    logLength: regress(({ trueLength }) => Math.log(trueLength)),
  };
  const [outcomes] = await scoreHeldOut(spaces, [map.projection], test, { rows: candidates });
  const tested = outcomes.map((outcome) => ({
    ...outcome,
    length: Math.exp(estimate(map.logLength, predictors(outcome))),
    confidence: confidenceOf(map.confidence, predictors(outcome)),
    count: countOf(outcome),
  }));
  return { map: { ...map, projection: (await fitChoices(spaces, examples, evidence))[best] }, tested };
}

async function mapBatch(map: TextMap, evidence: Evidence, batch: readonly number[], source: DenseRows) {
  const entries = batch.map((slot) => evidence.entries[slot]);
  const strengths = await describe(evidence, batch, source);
  const projected = await project(map.projection, source, [...batch.keys()], evidence.pool);
  const confidences = entries.map(({ count }, place) => {
    const predictors = predictorsOf(featuresOf(projected, place), count, strengths[place]);
    const vector = projected.vectors.row(place);
    // With no known word near it and none spelt like it, the mean is all that can be said.
    if (predictors[0] === 0) vector.set(map.projection.mean);
    setLength(vector, Math.exp(estimate(map.logLength, predictors)));
    return confidenceOf(map.confidence, predictors);
  });
  return { entries, vectors: projected.vectors, confidences };
}

/** The vectors of some slots with their confidences, a batch at a time, so that their descriptions need little memory. */
export async function* applyTextMap(map: TextMap, evidence: Evidence, slots: readonly number[]) {
  const source = DenseRows.zeros(Math.min(BATCH_WORDS, slots.length), rowWidth(evidence));
  for (let first = 0; first < slots.length; first += BATCH_WORDS)
    yield await mapBatch(map, evidence, slots.slice(first, first + BATCH_WORDS), source);
}
