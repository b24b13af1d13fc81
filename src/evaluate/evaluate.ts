import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import type { GraphScore } from "../graph/distance-scores.js";
import { resolveOptions } from "../options.js";
import { type AnalogyScore, readAnalogies, scoreAnalogies } from "./analogies.js";
import type { ClassificationScore } from "./classify.js";
import { scoreEntailment } from "./entailment.js";
import { type EvaluateOptions, type EvaluateSettings, evaluateOptions } from "./options.js";
import { readGraph, scoreReconstruction } from "./reconstruction.js";
import { readScoredPairs } from "./scored-pairs.js";
import { type CorrelationScore, scoreSimilarity } from "./similarity.js";

/** The option that names each kind of test set, by the key of its score. */
const SET_OPTIONS = {
  analogies: "analogies",
  similarity: "similarity",
  entailment: "entailment",
  reconstruction: "reconstruction",
  classification: "classify",
} as const;

type Kind = keyof typeof SET_OPTIONS;

export interface Evaluation {
  analogies?: AnalogyScore;
  similarity?: CorrelationScore;
  entailment?: CorrelationScore;
  reconstruction?: GraphScore;
  classification?: ClassificationScore;
}

/** Where an option is a list of test sets, each has its score under its path. */
export type EvaluationFor<Options extends EvaluateOptions> = {
  [Key in Kind]?: Options extends Record<(typeof SET_OPTIONS)[Key], readonly string[]>
    ? Record<string, NonNullable<Evaluation[Key]>>
    : Evaluation[Key];
};

/** The score of one embedding on one test set. */
export type SetScore = { [Key in Kind]: { kind: Key; path: string; score: NonNullable<Evaluation[Key]> } }[Kind];

/** Gives each embedding's score on a test set that has been read. */
type Scorer = (embeddings: readonly Embedding[]) => Promise<SetScore["score"][]>;

async function readSet(
  kind: Kind,
  path: string,
  settings: EvaluateSettings,
  options: EvaluateOptions,
): Promise<Scorer> {
  const scorer =
    <TestSet>(
      set: TestSet,
      score: (
        embedding: Embedding,
        set: TestSet,
        settings: EvaluateSettings,
      ) => SetScore["score"] | Promise<SetScore["score"]>,
    ): Scorer =>
    async (embeddings) => {
      const scores = [];
      for (const embedding of embeddings) scores.push(await score(embedding, set, settings));
      return scores;
    };
  switch (kind) {
    case "analogies":
      return scorer(await readAnalogies(path, settings), scoreAnalogies);
    case "similarity":
      return scorer(await readScoredPairs(path, settings), scoreSimilarity);
    case "entailment":
      return scorer(await readScoredPairs(path, settings), scoreEntailment);
    case "reconstruction":
      return scorer(await readGraph(path, settings), scoreReconstruction);
    case "classification": {
      const [{ readLabelled }, { scoreClassification }] = await Promise.all([
        import("./labelled-documents.js"),
        import("./classify.js"),
      ]);
      // The documents are split as the embeddings' text was, so they are read only when those are known.
      return async (embeddings) =>
        scoreClassification(embeddings, await readLabelled(path, embeddings, options), settings);
    }
  }
}

/** Reads and checks the test sets, and returns a function that gives each embedding its scores on them. */
export async function prepareEvaluation(
  options: EvaluateOptions,
): Promise<(embeddings: readonly Embedding[]) => Promise<SetScore[][]>> {
  const settings = { ...resolveOptions(evaluateOptions, options), signal: options.signal, onNotice: options.onNotice };
  const sets: { kind: Kind; path: string; score: Scorer }[] = [];
  for (const kind of Object.keys(SET_OPTIONS) as Kind[]) {
    for (const path of new Set([settings[SET_OPTIONS[kind]] ?? []].flat()))
      sets.push({ kind, path, score: await readSet(kind, path, settings, options) });
  }
  if (sets.length === 0) {
    throw new OptionError(
      "There is nothing to evaluate on. Give `analogies`, `similarity`, `classify`, `entailment` or `reconstruction`.",
      { code: "MISSING_OPTION" },
    );
  }
  return async (embeddings) => {
    const results = embeddings.map((): SetScore[] => []);
    for (const { kind, path, score } of sets) {
      for (const [index, each] of (await score(embeddings)).entries())
        results[index].push({ kind, path, score: each } as SetScore);
    }
    return results;
  };
}

/** One embedding's scores, as `evaluate` returns them. */
export function evaluationOf<Options extends EvaluateOptions>(
  scores: readonly SetScore[],
  options: Options,
): EvaluationFor<Options> {
  const result: Record<string, object> = {};
  for (const { kind, path, score } of scores)
    result[kind] = Array.isArray(options[SET_OPTIONS[kind]]) ? { ...result[kind], [path]: score } : score;
  return result;
}

/**
 * Scores an embedding on test sets, or several side by side.
 * @example await evaluate(embedding, { analogies: "questions-words.txt", similarity: "wordsim353.tsv" })
 * @example const [before, after] = await evaluate([base, expanded], { classify: "articles/" })
 */
export function evaluate<Options extends EvaluateOptions>(
  embedding: Embedding,
  options: Options,
): Promise<EvaluationFor<Options>>;
export function evaluate<Options extends EvaluateOptions>(
  embeddings: readonly Embedding[],
  options: Options,
): Promise<EvaluationFor<Options>[]>;
export async function evaluate(given: Embedding | readonly Embedding[], options: EvaluateOptions) {
  const results = (await (await prepareEvaluation(options))([given].flat())).map((scores) =>
    evaluationOf(scores, options),
  );
  return Array.isArray(given) ? results : results[0];
}
