import { encodingOption, flag, type Hooks, type Settings, threadsOption } from "../options.js";

export const edgeOptions = {
  undirected: flag("the edges form a network, not a hierarchy"),
  parentFirst: flag("in a table without a header, the parent comes before the child"),
  encoding: encodingOption,
  threads: threadsOption,
};

export type EdgeSettings = Pick<Settings<typeof edgeOptions>, "parentFirst"> & Hooks;
