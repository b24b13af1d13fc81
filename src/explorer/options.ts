import { choice, type Given, type Hooks, integer, text, threadsOption } from "../options.js";

export const DEFAULT_PORT = 6780;

export const exploreOptions = {
  port: integer(`port on 127.0.0.1 (default: ${DEFAULT_PORT}, or any free one if that is taken)`, undefined, 0, 65535),
  threads: threadsOption,
};

export const plotOptions = {
  layout: choice("how a Euclidean embedding is flattened", ["pca", "umap"], "pca"),
  centre: text("put this word in the middle, with its neighbours marked", "a word"),
  width: integer("in pixels", 1000, 100, 10000),
  height: integer("in pixels", 800, 100, 10000),
  threads: threadsOption,
};

export type ExploreOptions = Given<typeof exploreOptions> & Hooks & { names?: readonly string[] };
export type PlotOptions = Given<typeof plotOptions> & Hooks;
