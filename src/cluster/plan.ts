// The commands that spark/job.py runs on shards of tokens. It replaces VOCABULARY and START with files.
import { InputError, OptionError } from "../errors.js";
import { flagName, type OptionTable, pickOptions, resolveOptions } from "../options.js";
import { japaneseOption } from "../text/tokenizer/choose.js";
import { type Recipe, resolveTrainOptions } from "../train/words/options.js";
import { completeRecipe, describeRecipe } from "../train/words/recipe.js";
import { recipeOptions, type SparkOptions, shardTrainOptions, sparkOptions } from "./options.js";

/** Merging costs some quality, which so many times the epochs win back. */
const MORE_EPOCHS = { auto: 2, word2vec: 1.4 };
const USUAL_ROUNDS = 7;

export function flagsOf(table: OptionTable, settings: Record<string, unknown>): string[] {
  return Object.entries(table).flatMap(([name, { kind, fallback }]) => {
    const value = settings[name];
    if (value === undefined || value === fallback) return [];
    return kind === "flag"
      ? flagName(name).replace("--", fallback ? "--no-" : "--")
      : [value].flat().map((each) => `${flagName(name)}=${each}`);
  });
}

const onTokens = (threads: number) => ["--tokenizer=whitespace", "--no-normalize", `--threads=${threads}`, "--quiet"];

function requestedOf(options: SparkOptions) {
  return resolveTrainOptions(pickOptions({ ...shardTrainOptions, ...recipeOptions }, options));
}

function checkRounds({ rounds = 1, epochs = Infinity }: SparkOptions): void {
  if (rounds > epochs)
    throw new OptionError(
      `\`rounds: ${rounds}\` is more than \`epochs: ${epochs}\`. Each round takes an epoch or more.`,
      { code: "CONFLICTING_OPTIONS" },
    );
}

/** It also refuses the options that would fail only once Spark has started. */
export function planCounting(options: SparkOptions): { count: string[]; combine: string[] } {
  const settings = resolveOptions(sparkOptions, options);
  const { minCount, maxVocab, threads } = settings;
  checkRounds(settings);
  requestedOf(options);
  japaneseOption(settings);
  return {
    count: ["count", ...onTokens(threads)],
    combine: ["count", "--combine", `--min-count=${minCount}`, ...(maxVocab ? [`--max-vocab=${maxVocab}`] : [])],
  };
}

/** One machine's settings, changed so that shards reach its quality. */
function shardRecipe(options: SparkOptions, tokens: number): Recipe {
  const { shards, rounds = 1 } = resolveOptions(sparkOptions, options);
  const requested = requestedOf(options);
  const alone = completeRecipe(requested, tokens);
  const epochs = requested.epochs ?? Math.max(rounds, Math.round(MORE_EPOCHS[requested.recipe] * alone.epochs));
  // The mean of the shards moves a word less far than one machine would, so at word2vec's low rate each takes longer steps.
  const lr = requested.lr ?? alone.lr * (requested.recipe === "word2vec" ? Math.min(Math.sqrt(shards), 2) : 1);
  const recipe = completeRecipe({ ...requested, epochs, lr }, tokens);
  const choices = describeRecipe(requested, recipe, tokens);
  if (choices) options.onNotice?.(choices);
  return recipe;
}

/** `tokens` counts those of the vocabulary. */
export function planRounds(
  tokens: number,
  options: SparkOptions,
  name: string,
): { train: string[]; merge: string[] }[] {
  const settings = resolveOptions(sparkOptions, options);
  if (tokens === 0)
    throw new InputError(`No word of ${name} reaches \`minCount: ${settings.minCount}\`.`, {
      code: "NOTHING_TO_LEARN",
    });
  const { epochs, lr, minLr, sample, finalVectors } = shardRecipe(options, tokens);
  const { rounds = Math.min(epochs, USUAL_ROUNDS), seed, threads } = settings;
  const epochsBefore = (round: number) => Math.round((round * epochs) / rounds);
  const rateBefore = (round: number) => lr + ((minLr - lr) * epochsBefore(round)) / epochs;
  return Array.from({ length: rounds }, (_, round) => {
    const from = round > 0 ? ["--from", "START"] : [];
    const stretch = flagsOf(recipeOptions, {
      ...{ sample, finalVectors, lr: rateBefore(round), minLr: rateBefore(round + 1) },
      epochs: epochsBefore(round + 1) - epochsBefore(round),
    });
    return {
      train: [
        ...["train", "-", "--output=-", "--allow-empty", "--vocabulary", "VOCABULARY", ...onTokens(threads)],
        ...[...flagsOf(shardTrainOptions, settings), ...stretch, `--seed=${(seed + round) % 2 ** 32}`, ...from],
        ...(round < rounds - 1 ? ["--keep-outputs"] : []),
      ],
      merge: ["merge", "--quiet", ...(round > 0 ? from : ["--iterations=1"])],
    };
  });
}
