import { choice, decodingOptions, flag, type Hooks, type Settings, text, threadsOption } from "../options.js";

const column = (help: string) => text(`heading or number of the column ${help}`, "a heading or a number");

/** How a table of edges is laid out, where its header and its cells do not show that. */
export const layoutOptions = {
  parentFirst: flag("in a table without a header, the parent comes before the child"),
  header: choice("whether a table has a header", ["auto", "yes", "no"], "auto"),
  childColumn: column("of the child, or of the id that parents refer to"),
  parentColumn: column("of the parent"),
  nameColumn: column("that names the nodes"),
  pathColumn: column("of paths such as A > B > C"),
  levelColumns: text(
    "headings or numbers of a column for each level, from the root down",
    "a list with commas between",
  ),
};

export const edgeOptions = {
  undirected: flag("the edges form a network, not a hierarchy"),
  ...layoutOptions,
  ...decodingOptions,
  threads: threadsOption,
};

export type EdgeSettings = Partial<Settings<typeof layoutOptions>> & Hooks & { noisy?: boolean };
