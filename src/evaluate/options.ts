import { edgeOptions } from "../hierarchy/options.js";
import { flag, type Given, type Hooks, integer, type Settings, text } from "../options.js";
import { corpusOptions } from "../text/options.js";

export const evaluateOptions = {
  analogies: text("file of analogies, four words a line, with `: section` lines", "a path"),
  similarity: text("table of word pairs with human scores", "a path"),
  entailment: text("table of word pairs with graded is-a scores, such as HyperLex", "a path"),
  reconstruction: text("edges that the distances should reproduce", "a path"),
  scoreColumn: text("heading of the column that holds the scores, where there are several", "a heading"),
  restrict: integer("use only this many words from the start of the embedding", 300_000, 1, 2 ** 24),
  caseSensitive: flag("tell words apart by letter case"),
  ...edgeOptions,
};

export const coverageOptions = {
  ...corpusOptions,
  top: integer("how many of the most frequent missing words to list", 20, 1, 2 ** 24),
};

export type CoverageOptions = Given<typeof coverageOptions> & Hooks;
export type EvaluateSettings = Settings<typeof evaluateOptions> & Hooks;
export type EvaluateOptions = Given<typeof evaluateOptions> & Hooks;
