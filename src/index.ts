export { type Alignment, align } from "./align/align.js";
export { type Comparison, compare } from "./align/compare.js";
export { type Expansion, expand } from "./align/expand/expand.js";
export { type Merger, merge } from "./align/merge/merge.js";
export type { AlignOptions, CompareOptions, ExpandOptions, MergeOptions } from "./align/options.js";
export { SpaceMap } from "./align/space-map.js";
export { translate } from "./align/translate.js";
export type { SparkOptions } from "./cluster/options.js";
export { trainOnSpark } from "./cluster/spark.js";
export { type AddedWord, added } from "./embedding/added.js";
export { classes } from "./embedding/classes.js";
export { Embedding, type Neighbor } from "./embedding/embedding.js";
export type {
  AddedOptions,
  AnalogyOptions,
  BatchOptions,
  ClassOptions,
  QueryOptions,
  Space,
} from "./embedding/options.js";
export { UnknownWordError } from "./embedding/vocabulary.js";
export { type ErrorCode, type ErrorFacts, InputError, OptionError } from "./errors.js";
export { type Coverage, coverage } from "./evaluate/coverage.js";
export { type Evaluation, type EvaluationFor, evaluate } from "./evaluate/evaluate.js";
export type { CoverageOptions, EvaluateOptions } from "./evaluate/options.js";
export { plotCoverage, plotLoss } from "./explorer/drawing/charts.js";
export type { ExploreOptions, PlotOptions } from "./explorer/options.js";
export { plot } from "./explorer/plot.js";
export { type Explorer, explore } from "./explorer/server/explore.js";
export type { Edges } from "./graph/reading/read-edges.js";
export { type Conversion, convert } from "./io/convert.js";
export { type FileInfo, info } from "./io/info.js";
export { load } from "./io/load.js";
export type { LoadOptions, SaveOptions } from "./io/options.js";
export { save } from "./io/save.js";
export type { PlaceOptions } from "./place/options.js";
export { type Placements, place } from "./place/place.js";
export { type Corpus, documents } from "./text/corpus/sources.js";
export { count } from "./text/count.js";
export type {
  CountOptions,
  DocumentOptions,
  PhraseOptions,
  RelationOptions,
  TermOptions,
  TokenizeOptions,
} from "./text/options.js";
export { phrases, type ScoredPhrase } from "./text/phrases/collocations.js";
export { type Relation, relations } from "./text/relations/relations.js";
export type { Term } from "./text/terms/find-terms.js";
export { terms } from "./text/terms/terms.js";
export { tokenize } from "./text/tokenize.js";
export { compileDictionary } from "./text/tokenizer/japanese/compile-folder.js";
export type { DictionaryOptions, TextSettings } from "./text/tokenizer/options.js";
export type { Phrase } from "./text/tokenizer/phrases.js";
export { createTokenizer } from "./text/tokenizer/tokenizer.js";
export { type HierarchyResult, hierarchy } from "./train/hierarchy/hierarchy.js";
export type { HierarchyOptions } from "./train/hierarchy/options.js";
export type { EpochReport, TrainOptions, TrainProgress } from "./train/words/options.js";
export { train } from "./train/words/train.js";
