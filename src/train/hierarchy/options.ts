import { SPACES } from "../../embedding/options.js";
import {
  choice,
  encodingOption,
  flag,
  type Given,
  type Hooks,
  integer,
  real,
  type Settings,
  seedOption,
  threadsOption,
} from "../../options.js";

export const DEFAULT_DIM = 10;

export const edgeOptions = {
  undirected: flag("the edges form a network, not a hierarchy"),
  parentFirst: flag("in a table without a header, the parent comes before the child"),
  encoding: encodingOption,
  threads: threadsOption,
};

export const hierarchyOptions = {
  dim: integer(`coordinates of each point (default: ${DEFAULT_DIM})`, undefined, 2, 4096),
  space: choice("geometry (default: poincare)", SPACES, undefined),
  recipe: choice(
    "umekomi's own, or Nickel and Kiela's: random start, burn-in, uniform negatives",
    ["default", "published"],
    "default",
  ),
  epochs: integer("passes over the nodes (default: by the recipe and the size)", undefined, 0, 1e6),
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

export type EdgeSettings = Pick<Settings<typeof edgeOptions>, "encoding" | "parentFirst"> & Hooks;
export type HierarchySettings = Settings<typeof hierarchyOptions>;

export interface HierarchyProgress {
  /** Epochs. */
  done: number;
  total: number;
}

export interface HierarchyOptions extends Given<typeof hierarchyOptions>, Hooks {
  onProgress?: (progress: HierarchyProgress) => void;
}
