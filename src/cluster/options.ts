import { type Given, type Hooks, integer, list, paths, text } from "../options.js";
import { corpusOptions } from "../text/options.js";
import { trainOptions } from "../train/words/options.js";

const { recipe, epochs, lr, minLr, sample, finalVectors, minCount, maxVocab, seed } = trainOptions;
const { model, dim, window, negative, negativeExponent, fixedWindow, context } = trainOptions;
const { threads, ...readingOptions } = corpusOptions;

export const shardTextOptions = {
  ...readingOptions,
  // Executors open these themselves, so only paths serve.
  mecabDictionary: text(corpusOptions.mecabDictionary.help, "a path"),
  userDictionary: paths("more Japanese words: one a line, or MeCab's CSV or .dic"),
  phrases: text(corpusOptions.phrases.help, "a path"),
};
export const shardTrainOptions = { model, dim, window, negative, negativeExponent, fixedWindow, context };
export const recipeOptions = { recipe, epochs, lr, minLr, sample, finalVectors };

export const sparkOptions = {
  master: text("Spark's master, such as yarn or local[4] (default: Spark's own)", "an address"),
  conf: list("a Spark setting, as name=value; may be given again"),
  shards: integer("parts that are trained apart", 4, 1, 100_000),
  rounds: integer(
    "times to train and merge, which share the epochs (default: 7, or the epochs if they are fewer)",
    undefined,
    1,
    1000,
  ),
  threads: integer("cores for each shard", 1, 1, 4096),
  executorCommand: text("how executors run umekomi (default: by the same paths as here)", "a command"),
  ...recipeOptions,
  ...shardTrainOptions,
  ...{ minCount, maxVocab, seed },
  ...shardTextOptions,
};

export type SparkOptions = Given<typeof sparkOptions> & Hooks;
