import type { Embedding } from "../embedding/embedding.js";
import { OptionError } from "../errors.js";
import type { RankScore } from "../graph/ranking.js";
import { resolveOptions } from "../options.js";
import { type AnalogyScore, readAnalogies, scoreAnalogies } from "./analogies.js";
import type { ClassificationScore } from "./classify.js";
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
  classification?: ClassificationScore;
}

/** Reads and checks the test sets, and returns a function that scores embeddings on them. */
export async function prepareEvaluation(
  options: EvaluateOptions,
): Promise<(embeddings: readonly Embedding[]) => Promise<Evaluation[]>> {
  const settings = { ...resolveOptions(evaluateOptions, options), signal: options.signal, onNotice: options.onNotice };
  const sections = settings.analogies && (await readAnalogies(settings.analogies, settings));
  const pairs = settings.similarity && (await readScoredPairs(settings.similarity, settings));
  const judgements = settings.entailment && (await readScoredPairs(settings.entailment, settings));
  const graph = settings.reconstruction && (await readGraph(settings.reconstruction, settings));
  if (!sections && !pairs && !judgements && !graph && !settings.classify)
    throw new OptionError(
      "There is nothing to evaluate on. Give --analogies, --similarity, --classify, --entailment or --reconstruction.",
    );
  const classify = async (path: string, embeddings: readonly Embedding[]) => {
    const [{ readLabelled }, { scoreClassification }] = await Promise.all([
      import("./labelled-documents.js"),
      import("./classify.js"),
    ]);
    return scoreClassification(embeddings, await readLabelled(path, embeddings, options), settings);
  };
  return async (embeddings) => {
    const classifications = settings.classify && (await classify(settings.classify, embeddings));
    const results: Evaluation[] = [];
    for (const [index, embedding] of embeddings.entries()) {
      results.push({
        ...(sections && { analogies: await scoreAnalogies(embedding, sections, settings) }),
        ...(pairs && { similarity: scoreSimilarity(embedding, pairs, settings) }),
        ...(judgements && { entailment: scoreEntailment(embedding, judgements, settings) }),
        ...(graph && { reconstruction: await scoreReconstruction(embedding, graph, settings) }),
        ...(classifications && { classification: classifications[index] }),
      });
    }
    return results;
  };
}

/**
 * Scores an embedding on test sets, or several side by side.
 * @example await evaluate(embedding, { analogies: "questions-words.txt", similarity: "wordsim353.tsv" })
 * @example const [before, after] = await evaluate([base, expanded], { classify: "articles/" })
 */
export function evaluate(embedding: Embedding, options: EvaluateOptions): Promise<Evaluation>;
export function evaluate(embeddings: readonly Embedding[], options: EvaluateOptions): Promise<Evaluation[]>;
export async function evaluate(given: Embedding | readonly Embedding[], options: EvaluateOptions) {
  const results = await (await prepareEvaluation(options))([given].flat());
  return Array.isArray(given) ? results : results[0];
}
