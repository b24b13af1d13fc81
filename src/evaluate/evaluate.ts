import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { type AnalogyScore, readAnalogies, scoreAnalogies } from "./analogies.js";
import { type EvaluateOptions, evaluateOptions } from "./options.js";
import { readScoredPairs } from "./scored-pairs.js";
import { type CorrelationScore, scoreSimilarity } from "./similarity.js";

export interface Evaluation {
  analogies?: AnalogyScore;
  similarity?: CorrelationScore;
}

/** Reads and checks the test sets, and returns a function that scores any embedding on them. */
export async function prepareEvaluation(
  options: EvaluateOptions,
): Promise<(embedding: Embedding) => Promise<Evaluation>> {
  const settings = { ...resolveOptions(evaluateOptions, options), signal: options.signal };
  const sections = settings.analogies && (await readAnalogies(settings.analogies, settings));
  const pairs = settings.similarity && (await readScoredPairs(settings.similarity, settings));
  if (!sections && !pairs) throw new OptionError("There is nothing to evaluate on. Give --analogies or --similarity.");
  return async (embedding) => ({
    ...(sections && { analogies: await scoreAnalogies(embedding, sections, settings) }),
    ...(pairs && { similarity: scoreSimilarity(embedding, pairs, settings) }),
  });
}

/**
 * Scores an embedding on test sets.
 * @example await evaluate(embedding, { analogies: "questions-words.txt", similarity: "wordsim353.tsv" })
 */
export async function evaluate(embedding: Embedding, options: EvaluateOptions): Promise<Evaluation> {
  return (await prepareEvaluation(options))(embedding);
}
