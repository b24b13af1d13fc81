import { choice, type Given, type Hooks, integer, seedOption, threadsOption } from "../options.js";

export const SPACES = ["euclidean", "poincare"] as const;
export type Space = (typeof SPACES)[number];

export const queryOptions = {
  top: integer("most words to list", 10, 1, 2 ** 24),
};

export const analogyOptions = {
  ...queryOptions,
  method: choice("3CosAdd or 3CosMul", ["add", "mul"], "add"),
};

export const batchOptions = { ...queryOptions, threads: threadsOption };

export const classOptions = {
  classes: integer("how many classes to make", 100, 1, 65536),
  iterations: integer("most rounds of k-means", 20, 1, 10000),
  seed: seedOption,
  threads: threadsOption,
};

export type AnalogyOptions = Given<typeof analogyOptions>;
export type BatchOptions = Given<typeof batchOptions> & Hooks;
export type ClassOptions = Given<typeof classOptions> & Hooks;
export type QueryOptions = Given<typeof queryOptions>;
