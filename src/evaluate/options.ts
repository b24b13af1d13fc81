import { edgeOptions } from "../graph/options.js";
import { flag, type Given, type Hooks, integer, paths, real, type Settings, seedOption, text } from "../options.js";
import { corpusOptions, documentOptions } from "../text/options.js";

export const evaluateOptions = {
  analogies: paths('file of analogies, four words a line, under ": section" lines'),
  similarity: paths("table of word pairs with human scores"),
  entailment: paths("table of word pairs with graded is-a scores, such as HyperLex"),
  reconstruction: paths("edges that the distances should reproduce"),
  classify: paths("labelled documents to classify: a folder for each class, or a table"),
  folds: integer("folds of cross-validation for `classify`", 5, 2, 100),
  penalty: real("weight of the classifier's L2 penalty; scikit-learn's 1/C", 1, "above 0", (value) => value > 0),
  scoreColumn: text("heading or number of the column that holds the scores", "a heading or a number"),
  wordColumns: text(
    "headings or numbers of the two columns of words, such as 2,3",
    "two headings or numbers with a comma between",
  ),
  restrict: integer("use only this many words from the start of the embedding", 300_000, 1, 2 ** 24),
  caseSensitive: flag("tell words apart by letter case"),
  seed: seedOption,
  ...edgeOptions,
  ...corpusOptions,
  ...documentOptions,
};

export const coverageOptions = {
  ...corpusOptions,
  top: integer("how many of the most frequent missing words to list", 20, 1, 2 ** 24),
};

export type CoverageOptions = Given<typeof coverageOptions> & Hooks;
export type EvaluateSettings = Settings<typeof evaluateOptions> & Hooks;
export type EvaluateOptions = Given<typeof evaluateOptions> & Hooks;
