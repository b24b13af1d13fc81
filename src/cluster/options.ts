import { type Given, type Hooks, integer, list, paths, text } from "../options.js";
import { trainOptions } from "../train/words/options.js";

const {
  model,
  dim,
  window,
  negative,
  minCount,
  maxVocab,
  sample,
  lr,
  minLr,
  negativeExponent,
  fixedWindow,
  context,
  seed,
} = trainOptions;
const { tokenizer, mixed, textRules, lemma, pos, lowercase, normalize } = trainOptions;
// Executors open the dictionaries themselves, so only paths serve.
const mecabDictionary = text(trainOptions.mecabDictionary.help, "a path");
const userDictionary = paths("more Japanese words: one a line, or MeCab's CSV or .dic");

export const shardTextOptions = {
  tokenizer,
  mixed,
  textRules,
  lemma,
  pos,
  lowercase,
  normalize,
  mecabDictionary,
  userDictionary,
};
export const shardTrainOptions = { model, dim, window, negative, sample, negativeExponent, fixedWindow, context };

export const sparkOptions = {
  master: text("Spark's master, such as yarn or local[4] (default: Spark's own)", "an address"),
  conf: list("a Spark setting, as name=value; may be given again"),
  shards: integer("parts that are trained apart", 4, 1, 100_000),
  epochs: integer("passes over the corpus", 7, 1, 1000),
  rounds: integer("times to train and merge, which share the epochs (default: one for each epoch)", undefined, 1, 1000),
  threads: integer("cores for each shard", 1, 1, 4096),
  executorCommand: text("how executors run umekomi (default: by the same paths as here)", "a command"),
  ...shardTrainOptions,
  ...{ minCount, maxVocab, lr, minLr, seed },
  ...shardTextOptions,
};

export type SparkOptions = Given<typeof sparkOptions> & Hooks;
