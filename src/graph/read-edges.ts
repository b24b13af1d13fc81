import { InputError } from "../errors.js";
import { sourceName } from "../io/bytes/source.js";
import type { TextFileOptions } from "../io/bytes/text-file.js";
import { readWholeText } from "../io/tables/table.js";
import { foldCaseAndWidth } from "../text/tokenizer/normalize.js";
import { quoted } from "../wording.js";
import { EdgeList } from "./edge-list.js";
import { pathLines, readEdgePaths } from "./edge-paths.js";
import { readEdgeTable } from "./edge-table.js";
import type { EdgeSettings } from "./options.js";

/** The path of a table or of a list of paths, or pairs of a child and its parent. */
export type Edges = string | Iterable<readonly [child: string, parent: string]>;

/** Edges that are not parsed yet, in a form that can be sent to a worker: a file's text, or names two by two. */
export type EdgeSource = { readonly path: string; readonly text: string } | { readonly names: readonly string[] };

/** Up to about this many edges are parsed and closed over before a worker could start. */
const FEW_EDGES = 10_000;

export function isFew(source: EdgeSource): boolean {
  return "names" in source
    ? source.names.length < 2 * FEW_EDGES
    : source.text.split("\n", FEW_EDGES).length < FEW_EDGES;
}

export async function readEdgeSource(edges: Edges, options: TextFileOptions): Promise<EdgeSource> {
  if (typeof edges === "string") return { path: edges, text: await readWholeText(edges, options) };
  const names: string[] = [];
  for (const edge of edges) {
    const [first, second] = Array.isArray(edge) ? edge : [];
    if (typeof first !== "string" || typeof second !== "string")
      throw new InputError(`An edge must be an array of two names, not ${quoted(String(edge))}.`, {
        code: "MALFORMED",
      });
    names.push(first, second);
  }
  return { names };
}

/** `isKnown` tells the names of an embedding that the edges refer to. */
export function parseEdges(source: EdgeSource, settings: EdgeSettings, isKnown = (_name: string) => false): EdgeList {
  const edges = new EdgeList("path" in source ? sourceName(source.path) : "the edge list");
  if ("path" in source) {
    const lines = pathLines(source.text);
    if (lines) readEdgePaths(lines, source.path, edges, isKnown);
    else readEdgeTable(source.text, source.path, edges, settings);
  } else {
    const child = Number(settings.parentFirst);
    for (let at = 0; at < source.names.length; at += 2)
      edges.addEdge(source.names[at + child], source.names[at + 1 - child]);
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
