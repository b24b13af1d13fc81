// The commands that spark/job.py runs. It replaces VOCABULARY and START with files.
import { resolve } from "node:path";
import { OptionError } from "../errors.js";
import { flagName, type OptionTable, pickOptions, resolveOptions } from "../options.js";
import { chooseTokenizer } from "../text/tokenizer/choose.js";
import { DEFAULT_RATES, resolveTrainOptions } from "../train/words/options.js";
import { type SparkOptions, shardTextOptions, shardTrainOptions, sparkOptions } from "./options.js";

export interface Plan {
  count: string[];
  combine: string[];
  rounds: { train: string[]; merge: string[] }[];
}

function flagsOf(table: OptionTable, settings: Record<string, unknown>): string[] {
  return Object.entries(table).flatMap(([name, { kind, fallback }]) => {
    const value = settings[name];
    if (value === undefined || value === fallback) return [];
    return kind === "flag"
      ? flagName(name).replace("--", fallback ? "--no-" : "--")
      : [value].flat().map((each) => `${flagName(name)}=${each}`);
  });
}

/** `sample` is some of the text. It settles the tokenizer once, so that all shards agree. */
export function planJob(options: SparkOptions, sample: string): Plan {
  const settings = resolveOptions(sparkOptions, options);
  const { epochs, rounds = epochs, shards, seed, minCount, maxVocab, threads, model } = settings;
  if (rounds > epochs)
    throw new OptionError(
      `\`rounds: ${rounds}\` is more than \`epochs: ${epochs}\`. Each round takes an epoch or more.`,
      { code: "CONFLICTING_OPTIONS" },
    );
  // The mean of the shards moves a word less far than one machine would, so each shard takes longer steps.
  const rate = settings.lr ?? DEFAULT_RATES[model] * Math.min(Math.sqrt(shards), 2);
  const { lr, minLr } = resolveTrainOptions({
    ...pickOptions(shardTrainOptions, options),
    lr: rate,
    minLr: settings.minLr,
  });
  // Executors run in folders of their own.
  const mecabDictionary = settings.mecabDictionary && resolve(settings.mecabDictionary);
  const userDictionary = settings.userDictionary && [settings.userDictionary].flat().map((path) => resolve(path));
  const mixed = settings.mixed || (settings.tokenizer === "auto" && settings.textRules > 1);
  const text = { ...settings, tokenizer: chooseTokenizer(settings, sample), mixed, mecabDictionary, userDictionary };
  const common = [...flagsOf(shardTextOptions, text), `--threads=${threads}`, "--quiet"];
  const epochsBefore = (round: number) => Math.round((round * epochs) / rounds);
  const rateBefore = (round: number) => lr + ((minLr - lr) * epochsBefore(round)) / epochs;
  const train = (round: number) => [
    ...[
      "train",
      "-",
      "--output=-",
      "--allow-empty",
      "--vocabulary",
      "VOCABULARY",
      ...common,
      ...flagsOf(shardTrainOptions, settings),
    ],
    ...[
      `--epochs=${epochsBefore(round + 1) - epochsBefore(round)}`,
      `--lr=${rateBefore(round)}`,
      `--min-lr=${rateBefore(round + 1)}`,
    ],
    ...[
      `--seed=${(seed + round) % 2 ** 32}`,
      round < rounds - 1 ? "--keep-outputs" : [],
      round > 0 ? ["--from", "START"] : [],
    ].flat(),
  ];
  return {
    count: ["count", ...common],
    combine: ["count", "--combine", `--min-count=${minCount}`, ...(maxVocab ? [`--max-vocab=${maxVocab}`] : [])],
    rounds: Array.from({ length: rounds }, (_, round) => ({
      train: train(round),
      merge: ["merge", "--quiet", ...(round > 0 ? ["--from", "START"] : ["--iterations=1"])],
    })),
  };
}
