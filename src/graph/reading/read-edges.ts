import { InputError } from "../../errors.js";
import { sourceName } from "../../io/bytes/source.js";
import { readWholeText, type TextFileOptions } from "../../io/bytes/text-file.js";
import { parseTable } from "../../io/tables/rows.js";
import { headingKey, isHeading } from "../../io/tables/table.js";
import { foldCaseAndWidth } from "../../text/tokenizer/normalize.js";
import { quoted } from "../../wording.js";
import { EdgeList } from "../edge-list.js";
import type { EdgeSettings } from "../options.js";
import { countColumn, readLevels, readLinks, readNamedLinks } from "./edge-table.js";
import type { KnownNodes } from "./labelled-nodes.js";
import { edgeSpec, findLayout } from "./layout.js";
import { type PathLine, parseOutline, parsePaths, separatorOf } from "./paths.js";
import { isNcbiDump, isObo, parseObo, readNcbiDump } from "./published.js";

/** The path of a table or of a list of paths, or pairs of a child and its parent. */
export type Edges = string | Iterable<readonly [child: string, parent: string, count?: number]>;

/** Edges that are not parsed yet, in a form that can be sent to a worker: a file's text, or names two by two. */
export type EdgeSource =
  | { readonly path: string; readonly text: string }
  | { readonly names: readonly string[]; readonly counts?: readonly (number | undefined)[] };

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
  const counts: (number | undefined)[] = [];
  for (const edge of edges) {
    const [first, second, count] = Array.isArray(edge) ? edge : [];
    if (typeof first !== "string" || typeof second !== "string")
      throw new InputError(`An edge must be an array of two names, not ${quoted(String(edge))}.`, {
        code: "MALFORMED",
      });
    names.push(first, second);
    counts.push(typeof count === "number" ? count : undefined);
  }
  return { names, counts };
}

/** The lines of a list of paths, without a heading, comments and what a spreadsheet adds. */
function pathLines(whole: string, settings: EdgeSettings): PathLine[] {
  const lines = whole.split("\n").flatMap((raw, index) => {
    const text = raw
      .trim()
      .replace(/(?<![\s,;])[\s,;]+$|^[\s,;]+/g, "")
      .replace(/^"((?:[^"]|"")*)"$/, (_, inner) => inner.replaceAll('""', '"'));
    return text === "" || /^#+( |$)|^```/.test(text) ? [] : { line: index + 1, text };
  });
  const [first, ...rest] = lines;
  const isHeaded =
    first &&
    isHeading(headingKey(first.text), edgeSpec(settings)) &&
    !rest.some(({ text }) => text.startsWith(first.text));
  return settings.header === "yes" || (isHeaded && settings.header !== "no") ? rest : lines;
}

function parseText(given: string, edges: EdgeList, settings: EdgeSettings, known?: KnownNodes): void {
  const [name, { onNotice }] = [edges.source, settings];
  if (isObo(given)) {
    onNotice?.(`${name} is an OBO ontology. Taking its terms, by name, and their is_a links.`);
    parseObo(given).addTo(edges, known);
    return;
  }
  if (isNcbiDump(given)) {
    onNotice?.(`${name} is NCBI's list of nodes. Taking each taxon's id and its parent's.`);
    readNcbiDump(given, edges);
    return;
  }
  const outline = parseOutline(given);
  if (outline) {
    onNotice?.(`${name} is an outline. Taking each line as a child of the line above with less indentation.`);
    outline.addTo(edges, known);
    return;
  }
  // networkx ends each line with the edge's attributes.
  const text = /^(#.*\n|\n)*[^{\n]+[ \t,]\{.*\} *(\n|$)/.test(given.slice(0, 2 ** 12))
    ? given.replace(/[ \t,]"?\{.*\}"? *$/gm, "")
    : given;
  const table = parseTable(text, name, edgeSpec(settings));
  const layout = findLayout(table, settings);
  if (layout === "lines" || "path" in layout) {
    const lines =
      layout === "lines"
        ? pathLines(text, settings)
        : table
            .rows()
            .flatMap(({ line, cells }) => (cells[layout.path.index] ? { line, text: cells[layout.path.index] } : []));
    const separator = separatorOf(
      lines.map((line) => line.text),
      true,
    );
    if (!separator) return;
    const { nodes, hadExtras } = parsePaths(
      lines,
      separator,
      name,
      layout !== "lines" || settings.pathColumn !== undefined,
    );
    onNotice?.(
      layout === "lines"
        ? `${name} has a path on each line${hadExtras ? ", with an id or a count that is left out" : ""}.`
        : table.describe({ paths: layout.path }),
    );
    nodes.addTo(edges, known);
  } else if ("levels" in layout) {
    onNotice?.(table.describe({ levels: layout.levels }));
    readLevels(table, layout.levels).addTo(edges, known);
  } else {
    onNotice?.(
      table.describe({
        [layout.name ? "ids" : "children"]: layout.child,
        names: layout.name,
        parents: layout.parent,
        counts: settings.noisy ? countColumn(table, layout) : undefined,
      }),
    );
    if (layout.name) readNamedLinks(table, layout, settings).addTo(edges, known);
    else readLinks(table, layout, edges, settings);
  }
}

/** `known` are the nodes of an embedding that the edges refer to. */
export function parseEdges(source: EdgeSource, settings: EdgeSettings, known?: KnownNodes): EdgeList {
  const edges = new EdgeList("path" in source ? sourceName(source.path) : "the edge list");
  if ("path" in source) parseText(source.text, edges, settings, known);
  else {
    const child = Number(Boolean(settings.parentFirst));
    for (let at = 0; at < source.names.length; at += 2)
      edges.addEdge(source.names[at + child], source.names[at + 1 - child], source.counts?.[at / 2]);
  }
  if (edges.pairs.length === 0) {
    throw new InputError(
      `There are no edges in ${edges.source}. Each line must be a child and its parent, or a path such as "A > B > C".`,
      { code: "EMPTY_INPUT", path: edges.source },
    );
  }
  if (!settings.noisy) noteLookalikes(edges, settings);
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
