import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import type { RankScore } from "../hierarchy/ranking.js";
import { resolveOptions } from "../options.js";
import { type AnalogyScore, readAnalogies, scoreAnalogies } from "./analogies.js";
import { scoreEntailment } from "./entailment.js";
import { type EvaluateOptions, evaluateOptions } from "./options.js";
import { readGraph, scoreReconstruction } from "./reconstruction.js";
import { readScoredPairs } from "./scored-pairs.js";
import { type CorrelationScore, scoreSimilarity } from "./similarity.js";

export interface Evaluation {
  analogies?: AnalogyScore;
  similarity?: CorrelationScore;
  entailment?: CorrelationScore;
  reconstruction?: RankScore;
}

/** Reads and checks the test sets, and returns a function that scores any embedding on them. */
export async function prepareEvaluation(
  options: EvaluateOptions,
): Promise<(embedding: Embedding) => Promise<Evaluation>> {
  const settings = { ...resolveOptions(evaluateOptions, options), signal: options.signal, onNotice: options.onNotice };
  const sections = settings.analogies && (await readAnalogies(settings.analogies, settings));
  const pairs = settings.similarity && (await readScoredPairs(settings.similarity, settings));
  const judgements = settings.entailment && (await readScoredPairs(settings.entailment, settings));
  const graph = settings.reconstruction && (await readGraph(settings.reconstruction, settings));
  if (!sections && !pairs && !judgements && !graph)
    throw new OptionError(
      "There is nothing to evaluate on. Give --analogies, --similarity, --entailment or --reconstruction.",
    );
  return async (embedding) => ({
    ...(sections && { analogies: await scoreAnalogies(embedding, sections, settings) }),
    ...(pairs && { similarity: scoreSimilarity(embedding, pairs, settings) }),
    ...(judgements && { entailment: scoreEntailment(embedding, judgements, settings) }),
    ...(graph && { reconstruction: await scoreReconstruction(embedding, graph, settings) }),
  });
}

/**
 * Scores an embedding on test sets.
 * @example await evaluate(embedding, { analogies: "questions-words.txt", similarity: "wordsim353.tsv" })
 */
export async function evaluate(embedding: Embedding, options: EvaluateOptions): Promise<Evaluation> {
  return (await prepareEvaluation(options))(embedding);
}
