import type { Embedding } from "../../embedding/embedding.js";
import { SPACES } from "../../embedding/options.js";
import { MAX_BUCKETS, type NgramRule, parseLengths } from "../../embedding/subwords.js";
import { OptionError } from "../../errors.js";
import type { OutlineHook } from "../../io/capacity.js";
import {
  choice,
  flag,
  type Given,
  type Hooks,
  integer,
  real,
  resolveOptions,
  type Settings,
  seedOption,
  text,
  wordList,
} from "../../options.js";
import { corpusOptions } from "../../text/options.js";

/** word2vec's own starting rates. */
export const DEFAULT_RATES = { skipgram: 0.025, cbow: 0.05 };

/** The rate falls to this share of its start, as in word2vec. */
const LAST_RATE = 1e-4;
const MAX_NGRAM_LENGTH = 32;

export const trainOptions = {
  model: choice("predict the context from a word, or a word from its context", ["skipgram", "cbow"], "skipgram"),
  loss: choice("negative sampling or hierarchical softmax", ["negative", "hierarchical"], "negative"),
  space: choice("geometry of the vectors", SPACES, "euclidean"),
  dim: integer("numbers in each vector", 100, 1, 65536),
  window: integer("farthest context word on each side", 5, 1, 10000),
  negative: integer("negative samples for each prediction", 5, 0, 1000),
  minCount: integer("leave out words that are rarer than this", 5, 0, 2 ** 32),
  sample: real("thin out words above this frequency; 0 keeps all", 1e-3, "0 or more", (value) => value >= 0),
  epochs: integer("passes over the corpus", 5, 1, 1e6),
  lr: real(
    `starting learning rate (default: ${DEFAULT_RATES.skipgram}, or ${DEFAULT_RATES.cbow} for cbow)`,
    undefined,
    "a number above 0",
    (value) => value > 0,
  ),
  minLr: real("the rate at the end (default: a ten-thousandth of `lr`)", undefined, "0 or more", (value) => value >= 0),
  subwords: {
    ...text("also learn vectors for character n-grams of these lengths, such as 3-6", "lengths up to 32, such as 3-6"),
    accepts: (value: unknown) => (parseLengths(String(value))?.longest ?? Infinity) <= MAX_NGRAM_LENGTH,
  },
  buckets: integer("hash buckets for the n-grams", 2_000_000, 1, MAX_BUCKETS),
  maxVocab: integer("keep only this many words, the most frequent", undefined, 2, 2 ** 24),
  vocabulary: wordList("keep just these words, in place of `minCount`"),
  negativeExponent: real(
    "negative samples are drawn by their count to this power",
    0.75,
    "from -2 to 2",
    (value) => Math.abs(value) <= 2,
  ),
  fixedWindow: flag("use the whole window at every position"),
  context: choice("how cbow combines the context", ["mean", "sum"], "mean"),
  keepOutputs: flag("keep the output vectors too, which lets `from` go on where this run ends"),
  freeze: flag("with `from`, leave the old words' vectors as they are"),
  checkpoint: text(
    "file that holds the state of an unfinished run (the command's default: the output with .checkpoint)",
    "a path",
  ),
  checkpointEvery: real(
    "seconds between checkpoints (default: 60, or more for large tables)",
    undefined,
    "0 or more",
    (value) => value >= 0,
  ),
  resume: flag("go on from the checkpoint"),
  seed: seedOption,
  ...corpusOptions,
};

export type TrainSettings = Settings<typeof trainOptions> & { lr: number; minLr: number; rule?: NgramRule };

export function resolveTrainOptions({ from, ...options }: TrainOptions): TrainSettings {
  const settings = resolveOptions(trainOptions, options);
  const { lr = DEFAULT_RATES[settings.model], minLr = lr * LAST_RATE } = settings;
  const isHyperbolic = settings.space === "poincare";
  const conflicts: [isPresent: unknown, message: string][] = [
    [
      settings.loss === "negative" && settings.negative === 0,
      '`negative: 0` leaves nothing to learn from. Raise it, or give `loss: "hierarchical"`.',
    ],
    [
      isHyperbolic && settings.model === "cbow",
      '`space: "poincare"` trains skip-gram only. Leave out `model: "cbow"`.',
    ],
    [isHyperbolic && settings.subwords, '`space: "poincare"` has no subwords. Leave out `subwords`.'],
    [
      settings.keepOutputs && (isHyperbolic || settings.loss !== "negative"),
      "`keepOutputs` needs negative sampling in Euclidean space.",
    ],
    [settings.context === "sum" && settings.model !== "cbow", '`context: "sum"` needs `model: "cbow"`.'],
    [settings.freeze && from === undefined, "`freeze` needs `from`."],
    [settings.resume && !settings.checkpoint, "`resume` needs `checkpoint`."],
    [minLr > lr, `\`minLr: ${minLr}\` is above \`lr: ${lr}\`.`],
  ];
  for (const [isPresent, message] of conflicts)
    if (isPresent) throw new OptionError(message, { code: "CONFLICTING_OPTIONS" });
  const lengths = parseLengths(String(settings.subwords));
  return { ...settings, lr, minLr, rule: lengths && { ...lengths, buckets: settings.buckets } };
}

/** These do not change what is learnt, or they show in the corpus's checksum. */
const FREE_ON_RESUMING = [
  "threads",
  "checkpoint",
  "checkpointEvery",
  "resume",
  "keepOutputs",
  "rule",
  "phrases",
  "vocabulary",
  "mixed",
  "replaceInvalid",
  "mecabDictionary",
  "userDictionary",
];

/** The settings that a run must keep when it is resumed. */
export function lastingSettings(settings: TrainSettings): Record<string, unknown> {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => !FREE_ON_RESUMING.includes(name)));
}

export interface TrainProgress {
  phase: "counting" | "training";
  /** Tokens read in this phase, over all epochs. */
  done: number;
  /** Not known while counting. */
  total?: number;
  /** Time since this phase began. */
  seconds: number;
  /** Mean loss for each predicted word in the epoch so far. */
  loss?: number;
}

export interface EpochReport {
  /** From 1. */
  epoch: number;
  /** Mean loss for each predicted word, in nats. */
  loss: number;
}

export interface TrainOptions extends Given<typeof trainOptions>, Hooks, OutlineHook {
  onProgress?: (progress: TrainProgress) => void;
  /** Training waits for it. `snapshot` copies the vectors as they are now, and `stop` makes this epoch the last. */
  onEpoch?: (report: EpochReport, control: { snapshot(): Embedding; stop(): void }) => unknown;
  /** A model to go on from, or pre-trained vectors to start from; or the path of either. */
  from?: Embedding | string;
}
