import { choice, type Given, type Hooks, integer, seedOption, threadsOption } from "../options.js";

export const SPACES = ["euclidean", "poincare"] as const;
export type Space = (typeof SPACES)[number];

const topOptions = {
  top: integer("most words to list", 10, 1, 2 ** 24),
};

export const queryOptions = {
  ...topOptions,
  among: choice(
    "the words to list in an expanded embedding; auto puts a base word's own neighbours before doubtful added ones",
    ["auto", "all", "base", "added"],
    "auto",
  ),
};

export const analogyOptions = {
  ...queryOptions,
  method: choice("3CosAdd or 3CosMul", ["add", "mul"], "add"),
};

export const translateOptions = { ...topOptions, threads: threadsOption };

export const batchOptions = { ...queryOptions, threads: threadsOption };

export const addedOptions = {
  top: integer("list only this many, the most frequent", undefined, 1, 2 ** 24),
  neighbors: integer("nearest base words for each", 3, 0, 100),
  threads: threadsOption,
};

export const classOptions = {
  classes: integer("how many classes to make", 100, 1, 65536),
  iterations: integer("most rounds of k-means", 20, 1, 10000),
  seed: seedOption,
  threads: threadsOption,
};

export type AddedOptions = Given<typeof addedOptions> & Hooks;
export type AnalogyOptions = Given<typeof analogyOptions>;
export type BatchOptions = Given<typeof batchOptions> & Hooks;
export type ClassOptions = Given<typeof classOptions> & Hooks;
export type QueryOptions = Given<typeof queryOptions>;
