import { InputError } from "../../errors.js";
import { Random } from "../../math/random.js";
import { estimate, fitRegression, type Regression } from "../../math/regression.js";
import { mean } from "../../math/vector.js";
import { counted, grouped } from "../../wording.js";
import type { MapSettings, Method } from "../options.js";
import { fitProjection, keepsLength, type MapChoice, thinned, withSpread } from "./fit.js";
import { type Outcome, scoreHeldOut } from "./held-out.js";
import type { PairedSpaces } from "./moments.js";
import { type Pairs, splitPairs } from "./pairs.js";
import type { Projection } from "./projection.js";
import { beatsChance, type Quality, qualityOf } from "./quality.js";

/** The algebra takes time with the cube of the dimension: minutes at this one. */
const MAX_DIM = 4096;
/** Methods are compared by fits on this many words, and by a search among this many. */
const CHOOSING_WORDS = 16_000;
const CHOOSING_CANDIDATES = 4000;
/** In multiplications: about the most that the held-out search takes. */
const AFFORDABLE_WORK = 1e11;

export interface LearntMap {
  readonly projection: Projection;
  /** Estimates a mapped word's centred cosine with its true vector. */
  readonly confidence: Regression;
  readonly method: Method;
  readonly heldOut: Quality;
  readonly beatsChance: boolean;
}

/** Test words take no part in fitting or choosing. Validation words choose the method and calibrate it. */
export interface PairSplit {
  readonly test: Pairs;
  readonly validation: Pairs;
  /** The first part is a random sample. */
  readonly training: readonly Pairs[];
}

export function checkMappable({ source, target }: Pick<PairedSpaces, "source" | "target">): void {
  const dim = Math.max(source.dim, target.dim);
  if (dim > MAX_DIM)
    throw new InputError(
      `Maps are limited to ${grouped(MAX_DIM)} dimensions, and these vectors have ${grouped(dim)}.`,
      { code: "OVER_LIMIT", limit: MAX_DIM, found: dim },
    );
}

/** How many test words can be sought among all rows of a target. */
export function testWordsFor({ rowCount, dim }: { rowCount: number; dim: number }, work = AFFORDABLE_WORK): number {
  return Math.max(500, Math.min(2000, work / rowCount / dim));
}

export function splitForLearning(pairs: Pairs, spaces: PairedSpaces, seed: number): PairSplit {
  checkMappable(spaces);
  const words = new Set(pairs.source).size;
  const sizes = [Math.min(testWordsFor(spaces.target), 0.15 * words), Math.min(600, 0.1 * words)].map((size) =>
    Math.max(2, Math.round(size)),
  );
  const [test, validation, ...training] = splitPairs(pairs, [...sizes, CHOOSING_WORDS], new Random(seed));
  return { test, validation, training };
}

/** A choice with a spread above 1 shares the fit of the one before it. */
function mapChoices(method: MapSettings["method"]): MapChoice[] {
  if (method === "ridge") return [1e-3, 1e-2, 0.1, 1].map((ridge) => ({ method, ridge }));
  if (method === "sharpened" || method === "local") return [1, 1.5].map((spread) => ({ method, spread }));
  return method === "auto" ? [{ method: "mse" }, { method: "procrustes" }, ...mapChoices("sharpened")] : [{ method }];
}

/** The mean reciprocal rank. Cosine alone would favour the mean vector, but it settles ties between maps that find every word. */
export function validationScore(outcomes: readonly Outcome[]): number {
  return mean(outcomes.map(({ place, cosine }) => 1 / place + cosine / 4));
}

/** The place of the projection that does best on the validation words, and their outcomes under it. */
export async function bestProjection(
  spaces: PairedSpaces,
  projections: readonly Projection[],
  validation: Pairs,
  training: Pairs,
  score = validationScore,
) {
  const rows = [...new Set([...validation.target, ...thinned(training, CHOOSING_CANDIDATES).target])];
  const outcomes = await scoreHeldOut(spaces, projections, validation, { rows });
  const scores = outcomes.map((each) => score(each));
  const best = scores.indexOf(Math.max(...scores));
  return { best, outcomes: outcomes[best] };
}

export async function chooseMap(
  spaces: PairedSpaces,
  { validation, training }: PairSplit,
  method: MapSettings["method"],
): Promise<MapChoice> {
  const choices = mapChoices(method);
  if (choices.length === 1) return choices[0];
  const projections: Projection[] = [];
  for (const [index, choice] of choices.entries()) {
    const isRespread = (choice.spread ?? 1) > 1;
    projections.push(
      isRespread
        ? withSpread(projections[index - 1], choice.spread)
        : await fitProjection(spaces, [training[0]], choice),
    );
  }
  return choices[(await bestProjection(spaces, projections, validation, training[0])).best];
}

/** Measures a choice on the test words, sought among the target's `rows` or all, and then fits it on all. */
export async function learnMap(
  spaces: PairedSpaces,
  split: PairSplit,
  choice: MapChoice,
  settings: MapSettings,
  rows?: readonly number[],
) {
  const { test, validation, training } = split;
  const bagging = { ...settings, random: new Random(settings.seed) };
  const fitted = await fitProjection(spaces, training, choice, bagging);
  const [examples] = await scoreHeldOut(spaces, [fitted], validation);
  const regress = (target: (outcome: Outcome) => number) =>
    fitRegression(
      examples.map(({ features }) => features),
      examples.map(target),
    );
  const logLength = keepsLength(choice) ? undefined : regress(({ trueLength }) => Math.log(trueLength));
  const confidence = regress(({ centredCosine }) => centredCosine);
  const [outcomes] = await scoreHeldOut(spaces, [{ ...fitted, logLength }], test, { rows });
  return {
    projection: { ...(await fitProjection(spaces, [...training, validation, test], choice, bagging)), logLength },
    confidence,
    method: choice.method,
    heldOut: qualityOf(
      outcomes.map((outcome) => ({ ...outcome, confidence: confidenceOf(confidence, outcome.features) })),
    ),
    beatsChance: beatsChance(outcomes),
    /** The fit that never saw the test words. */
    fitted,
  } satisfies LearntMap & { fitted: Projection };
}

export function confidenceOf(confidence: Regression, features: Float32Array): number {
  // The features of a zero vector are never written.
  return features[0] === 0 ? 0 : Math.fround(Math.max(0, Math.min(1, estimate(confidence, features))));
}

export function requireBetterThanChance({ beatsChance, heldOut }: LearntMap, subject: string): void {
  if (beatsChance) return;
  throw new InputError(
    `${subject} is no better than chance on ${counted(heldOut.words, "held-out word")}, so nothing is written. ` +
      "The spaces are unrelated, the words do not match their vectors, or too few are shared.",
    { code: "NO_BETTER_THAN_CHANCE" },
  );
}
