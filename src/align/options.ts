import type { Embedding } from "../embedding/embedding.js";
import type { OutlineHook } from "../io/capacity.js";
import type { LoadOptions } from "../io/options.js";
import {
  choice,
  decodingOptions,
  flag,
  type Given,
  type Hooks,
  integer,
  real,
  type Settings,
  seedOption,
  text,
  threadsOption,
  wordList,
} from "../options.js";
import type { Corpus } from "../text/corpus/sources.js";
import { corpusOptions } from "../text/options.js";

const METHODS = ["auto", "mse", "ridge", "cosine", "procrustes", "whitened", "sharpened", "local"] as const;
export type Method = Exclude<(typeof METHODS)[number], "auto">;

const ignoreCase = flag("match words that differ only in letter case or width");

const mapOptions = {
  method: choice("kind of map; auto takes the best on validation words", METHODS, "auto"),
  bags: integer("average this many maps, each fitted on a random subset", 1, 1, 1000),
  bagSize: real("share of the words in each subset", 0.6, "above 0 and at most 1", (share) => share > 0 && share <= 1),
  bagReplacement: flag("draw the subsets with replacement"),
  ignoreCase,
  seed: seedOption,
  threads: threadsOption,
};

export const expandOptions = {
  ...mapOptions,
  minConfidence: real("leave out words with less confidence", 0, "from 0 to 1", (value) => value >= 0 && value <= 1),
  minCount: integer("leave out the corpus's words that are rarer than this", 1, 1, 2 ** 32),
  spelling: flag("go by contexts alone, and not by the base's words that are spelt alike", true),
  terms: flag("do not look for Japanese names that the tokenizer splits", true),
  refresh: wordList("replace the base's vectors of these words with the donor's"),
  ...corpusOptions,
};

export const alignOptions = {
  ...mapOptions,
  dictionary: text("table of source and target words, to fit on in place of shared spellings", "a path"),
  refine: integer("with `dictionary`, most rounds of adding mutual nearest neighbours as pairs", 5, 0, 100),
  ...decodingOptions,
};

export const compareOptions = {
  top: integer("how many changed words to list", 30, 1, 10000),
  minCount: integer("list no word that is rarer than this on either side, where counts are stored", 0, 0, 2 ** 32),
  ignoreCase,
  threads: threadsOption,
};

export const mergeOptions = {
  iterations: integer("passes over the inputs, each of which aligns every one again", 2, 1, 100),
  threads: threadsOption,
};

export type MergeOptions = Given<typeof mergeOptions> &
  LoadOptions &
  OutlineHook & {
    /** The embedding that all inputs were trained on from, or its path. Their steps are then combined. */
    from?: Embedding | string;
  };
export type MapSettings = Settings<typeof mapOptions> & Hooks;

export interface ExpandOptions extends Given<typeof expandOptions>, Hooks, OutlineHook {
  /** The text whose words are added. Donors then add only its words. */
  corpus?: Corpus;
  /** What the report and the file call each donor. */
  names?: readonly string[];
}

export type AlignOptions = Omit<Given<typeof alignOptions>, "dictionary"> &
  Hooks & { dictionary?: string | Iterable<readonly [source: string, target: string]> };
export type CompareOptions = Given<typeof compareOptions> & Hooks;
