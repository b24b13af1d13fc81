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

const MAX_NGRAM_LENGTH = 32;

export const trainOptions = {
  recipe: choice(
    "defaults of `epochs`, `lr`, `sample` and `finalVectors`: by the corpus's size, or word2vec's",
    ["auto", "word2vec"],
    "auto",
  ),
  model: choice("predict the context from a word, or a word from its context", ["skipgram", "cbow"], "skipgram"),
  loss: choice("negative sampling or hierarchical softmax", ["negative", "hierarchical"], "negative"),
  space: choice("geometry of the vectors", SPACES, "euclidean"),
  dim: integer("numbers in each vector", 100, 1, 65536),
  window: integer("farthest context word on each side", 5, 1, 10000),
  negative: integer("negative samples for each prediction", 5, 0, 1000),
  minCount: integer("leave out words that are rarer than this", 5, 0, 2 ** 32),
  sample: real(
    "thin out words above this frequency; 0 keeps all (default: by `recipe`)",
    undefined,
    "0 or more",
    (value) => value >= 0,
  ),
  epochs: integer("passes over the corpus (default: by `recipe`)", undefined, 1, 1e6),
  lr: real("starting learning rate (default: by `recipe`)", undefined, "a number above 0", (value) => value > 0),
  minLr: real("the rate at the end (default: a ten-thousandth of `lr`)", undefined, "0 or more", (value) => value >= 0),
  finalVectors: choice(
    "a word's input vector, or the sum of that and its output vector (default: by `recipe`)",
    ["input", "sum"],
    undefined,
  ),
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

/** What is known before the corpus is read. */
export type RequestedSettings = Settings<typeof trainOptions> & { rule?: NgramRule };
/** The settings that a recipe fills in. */
export type Recipe = {
  [Name in "epochs" | "lr" | "minLr" | "sample" | "finalVectors"]: NonNullable<RequestedSettings[Name]>;
};
export type TrainSettings = RequestedSettings & Recipe;

/** Whether each word has an output vector, and nothing else that its vector must agree with. */
export function canSum({ loss, space, subwords }: Given<typeof trainOptions>): boolean {
  return loss !== "hierarchical" && space !== "poincare" && !subwords;
}

export function checkRates({ lr = Infinity, minLr = 0 }: { lr?: number; minLr?: number }): void {
  if (minLr > lr) throw new OptionError(`\`minLr: ${minLr}\` is above \`lr: ${lr}\`.`, { code: "CONFLICTING_OPTIONS" });
}

export function resolveTrainOptions({ from, ...options }: TrainOptions): RequestedSettings {
  const settings = resolveOptions(trainOptions, options);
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
    [
      settings.finalVectors === "sum" && !canSum(settings),
      '`finalVectors: "sum"` needs negative sampling in Euclidean space, without `subwords`.',
    ],
  ];
  for (const [isPresent, message] of conflicts)
    if (isPresent) throw new OptionError(message, { code: "CONFLICTING_OPTIONS" });
  checkRates(settings);
  const lengths = parseLengths(String(settings.subwords));
  return { ...settings, rule: lengths && { ...lengths, buckets: settings.buckets } };
}

/** These do not change what is learnt, or they show in the corpus's checksum. */
const FREE_ON_RESUMING = [
  "recipe",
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
export function lastingSettings(settings: RequestedSettings): Record<string, unknown> {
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
