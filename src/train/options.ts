import { SPACES } from "../embedding/options.js";
import { OptionError } from "../errors.js";
import {
  choice,
  type Given,
  type Hooks,
  integer,
  real,
  resolveOptions,
  type Settings,
  seedOption,
} from "../options.js";
import { corpusOptions } from "../text/options.js";

/** word2vec's own starting rates. */
export const DEFAULT_RATES = { skipgram: 0.025, cbow: 0.05 };

export const trainOptions = {
  model: choice("predict the context from a word, or a word from its context", ["skipgram", "cbow"], "skipgram"),
  loss: choice("negative sampling or hierarchical softmax", ["negative", "hierarchical"], "negative"),
  space: choice("geometry of the vectors", SPACES, "euclidean"),
  dim: integer("numbers in each vector", 100, 1, 65536),
  window: integer("farthest context word on each side", 5, 1, 10000),
  negative: integer("noise words for each prediction", 5, 0, 1000),
  minCount: integer("leave out words that are rarer than this", 5, 0, 2 ** 32),
  sample: real("thin out words above this frequency; 0 keeps all", 1e-3, "0 or more", (value) => value >= 0),
  epochs: integer("passes over the corpus", 5, 1, 1e6),
  lr: real(
    `starting learning rate (default: ${DEFAULT_RATES.skipgram}, or ${DEFAULT_RATES.cbow} for cbow)`,
    undefined,
    "a number above 0",
    (value) => value > 0,
  ),
  seed: seedOption,
  ...corpusOptions,
};

export type TrainSettings = Settings<typeof trainOptions> & { lr: number };

export function resolveTrainOptions(options: TrainOptions): TrainSettings {
  const settings = resolveOptions(trainOptions, options);
  if (settings.loss === "negative" && settings.negative === 0) {
    throw new OptionError("--negative 0 leaves nothing to learn from. Raise it, or give --loss hierarchical.");
  }
  if (settings.space === "poincare" && settings.model === "cbow")
    throw new OptionError("--space poincare trains skip-gram only. Leave out --model cbow.");
  return { ...settings, lr: settings.lr ?? DEFAULT_RATES[settings.model] };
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

export interface TrainOptions extends Given<typeof trainOptions>, Hooks {
  onProgress?: (progress: TrainProgress) => void;
  onEpoch?: (report: EpochReport) => void;
}
