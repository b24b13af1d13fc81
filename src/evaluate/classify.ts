import type { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { multiply } from "../math/products.js";
import { Random } from "../math/random.js";
import { length, mean, median, type Vector } from "../math/vector.js";
import { forEachJob, Pool, pause } from "../runtime/pool.js";
import { DenseRows } from "../storage/dense-rows.js";
import { counted } from "../wording.js";
import { foldTask } from "./classifier.js";
import type { LabelledDocuments } from "./labelled-documents.js";
import type { EvaluateSettings } from "./options.js";
import { tokenVectors } from "./token-vectors.js";

export interface Accuracy {
  accuracy: number;
  /** From the first embedding with unknown words skipped, with its 95% interval over documents. */
  difference?: { mean: number; low: number; high: number };
}

export interface ClassificationScore extends Accuracy {
  documents: number;
  classes: number;
  /** The share of tokens that have a vector. */
  coverage: number;
  /** For the first embedding: a random vector for each unknown word, in place of skipping it. */
  randomUnknown?: Accuracy;
}

type WordVectors = readonly (Vector | undefined)[];

/** The mean vector of each document. One with no known word gets zeros. */
async function meanVectors({ tokens }: LabelledDocuments, vectors: WordVectors, dim: number, signal?: AbortSignal) {
  const features = DenseRows.zeros(tokens.length, dim);
  let rows = new Float32Array(0);
  for (const [document, words] of tokens.entries()) {
    if (document % 1024 === 0) await pause(signal);
    const [distinct, counts]: [Vector[], number[]] = [[], []];
    for (let start = 0, end = 0; start < words.length; start = end) {
      while (words[end] === words[start]) end++;
      const vector = vectors[words[start]];
      if (vector && distinct.push(vector)) counts.push(end - start);
    }
    if (distinct.length === 0) continue;
    if (rows.length < distinct.length * dim) rows = new Float32Array(2 * distinct.length * dim);
    for (let index = 0; index < distinct.length; index++) rows.set(distinct[index], index * dim);
    const total = counts.reduce((sum, count) => sum + count);
    const shares = new Float32Array(counts.map((count) => count / total));
    features.write(document, multiply(shares, rows.subarray(0, distinct.length * dim), distinct.length));
  }
  return features;
}

function withRandomUnknown(vectors: WordVectors, dim: number, random: Random): WordVectors {
  const typical = median(vectors.flatMap((vector) => (vector ? length(vector) : []))) ?? 1;
  // Uniform numbers serve as well as normal numbers, at a fraction of the cost.
  const size = typical * Math.sqrt(12 / dim);
  return vectors.map((vector) => vector ?? new Float32Array(dim).map(() => size * (random.uniform() - 0.5)));
}

/** Each class is dealt evenly over the folds. */
export function dealFolds(labels: Uint32Array, folds: number, seed: number): Uint32Array {
  const order = [...new Random(seed).shuffle(Uint32Array.from(labels.keys()))].sort((a, b) => labels[a] - labels[b]);
  const foldOf = new Uint32Array(labels.length);
  for (const [turn, document] of order.entries()) foldOf[document] = turn % folds;
  return foldOf;
}

/** 1 for each document that is classified rightly when its fold is held out, and 0 for the others. */
async function crossValidate(
  features: DenseRows,
  { labels, classes }: LabelledDocuments,
  settings: EvaluateSettings,
  pool: Pool,
) {
  const foldOf = dealFolds(labels, settings.folds, settings.seed);
  const all = Uint32Array.from(labels.keys());
  const hits = Array<number>(labels.length);
  const runner = pool.for(500 * labels.length * features.dim * classes.length);
  await forEachJob(settings.folds, runner.size, async (fold) => {
    const [training, test] = [all.filter((row) => foldOf[row] !== fold), all.filter((row) => foldOf[row] === fold)];
    const job = { features, labels, classCount: classes.length, training, test, penalty: settings.penalty };
    for (const [index, label] of (await runner.run(foldTask, job)).entries())
      hits[test[index]] = Number(label === labels[test[index]]);
  });
  return hits;
}

function against(baseline: readonly number[], hits: readonly number[]): Accuracy {
  if (hits === baseline) return { accuracy: mean(hits) };
  const gains = hits.map((hit, document) => hit - baseline[document]);
  const gain = mean(gains);
  const margin = 1.96 * Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)) / (gains.length - 1));
  return { accuracy: mean(hits), difference: { mean: gain, low: gain - margin, high: gain + margin } };
}

/** Cross-validated accuracy on the documents' mean vectors, on the same folds for every embedding. */
export function scoreClassification(
  embeddings: readonly Embedding[],
  data: LabelledDocuments,
  settings: EvaluateSettings,
) {
  const documents = data.labels.length;
  if (documents < settings.folds)
    throw new InputError(`${counted(documents, "document")} cannot fill ${settings.folds} folds. Lower \`folds\`.`, {
      code: "TOO_FEW_DOCUMENTS",
      found: documents,
      expected: settings.folds,
    });
  return Pool.use(settings.threads, settings.signal, async (pool) => {
    const scores: ClassificationScore[] = [];
    let baseline: number[] | undefined;
    for (const embedding of embeddings) {
      const { dim } = embedding;
      const test = async (given: WordVectors) =>
        crossValidate(await meanVectors(data, given, dim, settings.signal), data, settings, pool);
      const vectors = tokenVectors(embedding, embeddings, data.words, data.tokenizer);
      const hits = await test(vectors);
      baseline ??= hits;
      let [known, all] = [0, 0];
      for (const words of data.tokens) {
        all += words.length;
        for (const word of words) if (vectors[word]) known++;
      }
      const coverage = known / (all || 1);
      const randomUnknown =
        hits === baseline
          ? against(baseline, await test(withRandomUnknown(vectors, dim, new Random(settings.seed))))
          : undefined;
      scores.push({ ...against(baseline, hits), documents, classes: data.classes.length, coverage, randomUnknown });
    }
    return scores;
  });
}
