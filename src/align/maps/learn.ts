import { InputError } from "../../errors.js";
import { Random } from "../../math/random.js";
import { estimate, fitRegression, type Regression } from "../../math/regression.js";
import { mean } from "../../math/vector.js";
import { counted, grouped } from "../../wording.js";
import type { MapSettings, Method } from "../options.js";
import { fitProjection, keepsLength, type Recipe, thinned, withSpread } from "./fit.js";
import { type Outcome, runTrial } from "./held-out.js";
import type { Sides } from "./moments.js";
import { type Pairs, splitPairs } from "./pairs.js";
import type { Projection } from "./projection.js";
import { beatsChance, type Quality, qualityOf } from "./quality.js";

/** The algebra takes time with the cube of the dimension: minutes at this one. */
const MAX_DIM = 4096;
/** Methods are compared by fits on this many words, and by a search among this many. */
const CHOOSING_WORDS = 16_000;
const CHOOSING_FIELD = 4000;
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
export interface Split {
  readonly test: Pairs;
  readonly validation: Pairs;
  /** The first part is a random sample. */
  readonly training: readonly Pairs[];
}

export function checkMappable({ source, target }: Sides): void {
  const dim = Math.max(source.dim, target.dim);
  if (dim > MAX_DIM)
    throw new InputError(`Maps are limited to ${grouped(MAX_DIM)} dimensions, and these vectors have ${grouped(dim)}.`);
}

export function splitForLearning(pairs: Pairs, sides: Sides, seed: number): Split {
  const { target } = sides;
  checkMappable(sides);
  const words = new Set(pairs.source).size;
  const affordable = Math.max(500, Math.min(2000, AFFORDABLE_WORK / target.rowCount / target.dim));
  const sizes = [Math.min(affordable, 0.15 * words), Math.min(600, 0.1 * words)].map((size) =>
    Math.max(2, Math.round(size)),
  );
  const [test, validation, ...training] = splitPairs(pairs, [...sizes, CHOOSING_WORDS], new Random(seed));
  return { test, validation, training };
}

/** A recipe with a spread above 1 shares the fit of the one before it. */
function candidates(method: MapSettings["method"]): Recipe[] {
  if (method === "ridge") return [1e-3, 1e-2, 0.1, 1].map((ridge) => ({ method, ridge }));
  if (method === "sharpened" || method === "local") return [1, 1.5].map((spread) => ({ method, spread }));
  return method === "auto" ? [{ method: "mse" }, { method: "procrustes" }, ...candidates("sharpened")] : [{ method }];
}

/** The mean reciprocal rank. Cosine alone would favour the mean vector, but it settles ties between maps that find every word. */
export function merit(outcomes: readonly Outcome[]): number {
  return mean(outcomes.map(({ place, cosine }) => 1 / place + cosine / 4));
}

export async function chooseRecipe(
  sides: Sides,
  { validation, training }: Split,
  method: MapSettings["method"],
): Promise<Recipe> {
  const recipes = candidates(method);
  if (recipes.length === 1) return recipes[0];
  const projections: Projection[] = [];
  for (const [index, recipe] of recipes.entries()) {
    const isRespread = (recipe.spread ?? 1) > 1;
    projections.push(
      isRespread
        ? withSpread(projections[index - 1], recipe.spread)
        : await fitProjection(sides, [training[0]], recipe),
    );
  }
  const rows = [...new Set([...validation.target, ...thinned(training[0], CHOOSING_FIELD).target])];
  const merits = (await runTrial(sides, projections, validation, { rows })).map(merit);
  return recipes[merits.indexOf(Math.max(...merits))];
}

/** Measures a recipe on the test words, and then fits it on all. */
export async function learnMap(sides: Sides, split: Split, recipe: Recipe, settings: MapSettings) {
  const { test, validation, training } = split;
  const bagging = { ...settings, random: new Random(settings.seed) };
  const fitted = await fitProjection(sides, training, recipe, bagging);
  const [examples] = await runTrial(sides, [fitted], validation);
  const regress = (target: (outcome: Outcome) => number) =>
    fitRegression(
      examples.map(({ features }) => features),
      examples.map(target),
    );
  const logLength = keepsLength(recipe) ? undefined : regress(({ trueLength }) => Math.log(trueLength));
  const confidence = regress(({ centredCosine }) => centredCosine);
  const [outcomes] = await runTrial(sides, [{ ...fitted, logLength }], test, {});
  return {
    projection: { ...(await fitProjection(sides, [...training, validation, test], recipe, bagging)), logLength },
    confidence,
    method: recipe.method,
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
  );
}
