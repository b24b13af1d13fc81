import { SPACES } from "../../embedding/options.js";
import { edgeOptions } from "../../graph/options.js";
import type { OutlineHook } from "../../io/capacity.js";
import { choice, flag, type Given, type Hooks, integer, real, type Settings, seedOption } from "../../options.js";

export const DEFAULT_DIM = 10;

export const hierarchyOptions = {
  dim: integer(`coordinates of each point (default: ${DEFAULT_DIM})`, undefined, 2, 4096),
  space: choice("geometry (default: poincare)", SPACES, undefined),
  objective: choice(
    "what lies near a node: the nodes few edges away, or its ancestors (default: distances)",
    ["distances", "ancestors"],
    undefined,
  ),
  noisy: flag("the edges are counted is-a pairs with errors and cycles, such as `umekomi relations` finds"),
  recipe: choice(
    "umekomi's own, or Nickel and Kiela's: random start, burn-in, uniform negatives",
    ["default", "published"],
    "default",
  ),
  epochs: integer("in training, passes over the nodes (default: by the recipe and the size)", undefined, 0, 1e6),
  lr: real("learning rate (default: by the recipe)", undefined, "a number above 0", (value) => value > 0),
  holdOut: real(
    "share of the edges to leave out of training and to score as link prediction",
    0,
    "from 0 to 0.9",
    (value) => value >= 0 && value <= 0.9,
  ),
  seed: seedOption,
  ...edgeOptions,
};

export type HierarchySettings = Settings<typeof hierarchyOptions>;

export interface HierarchyProgress {
  /** Epochs, or parts of the nodes where nothing is trained. */
  done: number;
  total: number;
}

export interface HierarchyOptions extends Given<typeof hierarchyOptions>, Hooks, OutlineHook {
  onProgress?: (progress: HierarchyProgress) => void;
}
