// The map from a word's description to the base's space, learnt on the base's own words that the corpus uses.
import { InputError } from "../../../errors.js";
import { estimate, fitRegression } from "../../../math/regression.js";
import { forEachRange, type Pool } from "../../../runtime/pool.js";
import { allocate } from "../../../storage/blocks.js";
import { DenseRows } from "../../../storage/dense-rows.js";
import { withSpread } from "../../maps/fit.js";
import { type Outcome, precisionAt, scoreHeldOut } from "../../maps/held-out.js";
import { bestProjection, confidenceOf, validationScore } from "../../maps/learn.js";
import { PairedSpaces } from "../../maps/moments.js";
import type { Axes } from "./axes.js";
import { type Evidence, rowLayout, type Words } from "./describe.js";
import type { Entry } from "./entries.js";
import { fitTask, type LinearMaps } from "./fit-task.js";
import { descriptionTask, mapTask, predictorsOf, type TextMap } from "./map-tasks.js";

const SPREADS = [1, 3];
const JOB_WORDS = 4096;

/** All that is known of the words that have a slot. */
export interface Described {
  readonly slots: ReadonlyMap<Entry, number>;
  /** For a word that may be a base word in other characters, that word, since its own script would mislead. */
  readonly forms?: ReadonlyMap<Entry, string>;
  readonly evidence: Evidence;
  readonly axes: Axes;
  readonly pool: Pool;
}

export type Tested = Outcome & { readonly confidence: number; readonly count: number };

/** Topics lower every cosine, so ranks count for more here than in other maps. Among the few candidates, 3 stands for 10. */
const choiceScore = (outcomes: readonly Outcome[]) => validationScore(outcomes) + 2 * precisionAt(3, outcomes);

function wordsOf(entries: readonly Entry[], { slots, forms }: Described): Words {
  return {
    slots: entries.map((entry) => slots.get(entry) as number),
    words: entries.map(({ word }) => word),
    forms: entries.map((entry) => forms?.get(entry) ?? entry.word),
    counts: entries.map(({ count }) => count),
    ownRows: entries.map(({ row }) => row ?? -1),
  };
}

const runnerFor = (entries: readonly Entry[], { pool, evidence }: Described) =>
  pool.for(entries.length * evidence.base.dim * 2000);

/** One Gram matrix for each thread. A thread's words are fixed, so that the sums do not depend on timing. */
async function sumTraining(entries: readonly Entry[], described: Described, newSums: () => Float64Array) {
  const runner = runnerFor(entries, described);
  return Promise.all(
    Array.from({ length: runner.size }, async (_, thread) => {
      const [sums, share] = [newSums(), entries.filter((_, place) => place % runner.size === thread)];
      await runner.run(descriptionTask, { evidence: described.evidence, words: wordsOf(share, described), sums });
      return sums;
    }),
  );
}

/** Validation words choose and calibrate the map, and test words measure it. Then all are fitted on. */
export async function learnTextMap(
  described: Described,
  [training, validation, test]: readonly (readonly Entry[])[],
  candidates?: readonly number[],
): Promise<{ map: TextMap; withoutTopics: TextMap; tested: Tested[] }> {
  const { evidence, axes, pool } = described;
  const [layout, base] = [rowLayout(evidence), DenseRows.received(evidence.base)];
  const newSums = () => allocate((layout.width + base.dim + 1) ** 2, Float64Array);
  const fit = (sums: Float64Array[]) => pool.for(layout.width ** 3).run(fitTask, { sums, layout, axes });

  const trainingSums = await sumTraining(training, described, newSums);
  if (trainingSums.every((sums) => sums.at(-1) === 0))
    throw new InputError("No two of the base's words meet in the text, so there is nothing to learn from.", {
      code: "TOO_FEW_WORDS",
    });
  const heldOut = [...validation, ...test];
  const [source, heldOutSums] = [DenseRows.zeros(heldOut.length, layout.width), newSums()];
  // One thread describes the held-out words while another fits.
  const [fitted, strengths] = await Promise.all([
    fit(trainingSums),
    runnerFor(heldOut, described).run(descriptionTask, {
      evidence,
      words: wordsOf(heldOut, described),
      sums: heldOutSums,
      out: source,
    }),
  ]);
  const pairsOf = (entries: readonly Entry[], first = 0) => ({
    source: entries.map((_, place) => first + place),
    target: entries.map(({ row }) => row as number),
  });
  const spaces = new PairedSpaces(source, base, pool);
  const choicesOf = (maps: LinearMaps) => [maps.plain, ...SPREADS.map((spread) => withSpread(maps.sharpened, spread))];
  const choices = choicesOf(fitted);
  const [refitted, { best, outcomes: validated }] = await Promise.all([
    fit([...trainingSums, heldOutSums]),
    bestProjection(spaces, choices, pairsOf(validation), pairsOf(training), choiceScore),
  ]);

  const countOf = ({ source: place }: Outcome) => heldOut[place].count;
  const predictors = (outcome: Outcome) => predictorsOf(outcome.features, countOf(outcome), strengths[outcome.source]);
  const regress = (target: (outcome: Outcome) => number) =>
    fitRegression(validated.map(predictors), validated.map(target));
  const confidence = regress(({ centredCosine }) => centredCosine);
  const logLength = regress(({ trueLength }) => Math.log(trueLength));
  const [outcomes] = await scoreHeldOut(spaces, [choices[best]], pairsOf(test, validation.length), {
    rows: candidates,
  });
  const tested = outcomes.map((outcome) => ({
    ...outcome,
    length: Math.exp(estimate(logLength, predictors(outcome))),
    confidence: confidenceOf(confidence, predictors(outcome)),
    count: countOf(outcome),
  }));
  const map = { projection: choicesOf(refitted)[best], confidence, logLength };
  return { map, withoutTopics: { ...map, projection: refitted.withoutTopics }, tested };
}

/** The vectors of some words, with their confidences. */
export async function applyTextMap(map: TextMap, described: Described, entries: readonly Entry[]) {
  const runner = runnerFor(entries, described);
  const vectors = DenseRows.zeros(entries.length, map.projection.mean.length);
  const confidences = new Float32Array(entries.length);
  await forEachRange(entries.length, JOB_WORDS, runner.size, async (start, end) => {
    const words = wordsOf(entries.slice(start, end), described);
    const job = { evidence: described.evidence, words, map, out: vectors.slice(start, end) };
    confidences.set(await runner.run(mapTask, job), start);
  });
  return { vectors, confidences };
}
