import { InputError } from "../errors.js";
import { sourceName } from "../io/bytes/source.js";
import { readWholeText } from "../io/tables/table.js";
import { foldCaseAndWidth } from "../text/tokenizer/normalize.js";
import type { EdgeSettings } from "../train/hierarchy/options.js";
import { quoted } from "../wording.js";
import { EdgeList } from "./edge-list.js";
import { pathLines, readEdgePaths } from "./edge-paths.js";
import { readEdgeTable } from "./edge-table.js";

/** The path of a table or of a list of paths, or pairs of a child and its parent. */
export type Edges = string | Iterable<readonly [child: string, parent: string]>;

/** `isKnown` tells the names of an embedding that the edges refer to. */
export async function readEdges(
  source: Edges,
  settings: EdgeSettings,
  isKnown = (_name: string) => false,
): Promise<EdgeList> {
  const edges = new EdgeList(typeof source === "string" ? sourceName(source) : "the edge list");
  if (typeof source === "string") {
    const text = await readWholeText(source, settings);
    const lines = pathLines(text);
    if (lines) readEdgePaths(lines, source, edges, isKnown);
    else readEdgeTable(text, source, edges, settings);
  } else {
    for (const edge of source) {
      const [first, second] = Array.isArray(edge) ? edge : [];
      if (typeof first !== "string" || typeof second !== "string") {
        throw new InputError(`An edge must be an array of two names, not ${quoted(String(edge))}.`, {
          code: "MALFORMED",
        });
      }
      if (settings.parentFirst) edges.addEdge(second, first);
      else edges.addEdge(first, second);
    }
  }
  if (edges.pairs.length === 0) {
    throw new InputError(
      `There are no edges in ${edges.source}. Each line must be a child and its parent, or a path such as "A > B > C".`,
      { code: "EMPTY_INPUT", path: edges.source },
    );
  }
  noteLookalikes(edges, settings);
  return edges;
}

/** "Mammal" and "mammal" may be one node typed twice, or two nodes: only the user can tell. */
function noteLookalikes({ names }: EdgeList, { onNotice }: EdgeSettings): void {
  const seen = new Map<string, string>();
  for (const name of onNotice ? names : []) {
    const key = foldCaseAndWidth(name).replace(/\.$/, "");
    const twin = seen.get(key);
    seen.set(key, name);
    if (twin === undefined) continue;
    onNotice?.(`${quoted(twin)} and ${quoted(name)} are taken as two nodes. If they are one, spell them alike.`);
    return;
  }
}
