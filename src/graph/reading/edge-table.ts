// Reads the hierarchy from the columns that its layout names.
import { type Column, cellNumber, headingKey, isMissing, type Table } from "../../io/tables/table.js";
import { counted, quoted } from "../../wording.js";
import type { EdgeList } from "../edge-list.js";
import type { EdgeSettings } from "../options.js";
import { LabelledNodes } from "./labelled-nodes.js";
import { idIn, type Links } from "./layout.js";

const NIL_UUID = "00000000-0000-0000-0000-000000000000";
const ID_LIST = /^[[{]?\d+(?:[|;,] ?\d+)*[\]}]$|^\d+(?:[|;,] ?\d+)+$/;

/** Empty cells at the start of a row repeat those above, as merged cells of a spreadsheet do. */
export function readLevels(table: Table, levels: readonly Column[]): LabelledNodes {
  const nodes = new LabelledNodes();
  let above: string[] = [];
  table.forEachRow(({ line, cells }) => {
    const labels = levels.map(({ index }) =>
      isMissing(cells[index]) && !/^none$/i.test(cells[index]) ? "" : cells[index],
    );
    const first = labels.findIndex(Boolean);
    if (first < 0) return;
    if (first > above.length) throw table.error(line, `${quoted(labels[first])} has nothing in the level above it.`);
    above = [...above.slice(0, first), ...labels.slice(first).filter(Boolean)];
    nodes.addPath(above);
  });
  return nodes;
}

/** Visits each row's child with its parent, if it has one. */
function forEachLink(
  table: Table,
  links: Links,
  visit: (child: string, parent: string | undefined, cells: string[], line: number) => void,
): void {
  const { child: childColumn, parent: parentColumn, listsNodes } = links;
  const mayMeanNone = (value: string) =>
    value.length < 7 ? isMissing(value) || value === "-1" || (listsNodes && value === "0") : value === NIL_UUID;
  // Parents that were turned into floats have lost their leading zeros.
  const isFloats = parentColumn.kind === "integer" && parentColumn.sample.some((cell) => cell.endsWith(".0"));
  const mayBeList = listsNodes && childColumn.kind === "integer";
  /** Such values count as none, unless they turn out to be nodes. */
  const [children, waiting] = [new Set<string>(), [] as Parameters<typeof visit>[]];
  const width = table.header?.cells.length ?? (table.columns.at(-1) as Column).index + 1;
  table.forEachRow(({ line, cells }) => {
    const [id, parent] = [idIn(childColumn, cells[childColumn.index]), idIn(parentColumn, cells[parentColumn.index])];
    const child = isFloats ? id.replace(/^0+(?=\d)/, "") : id;
    // A number too many is a weight, unless it has been pushed out of the parent's column.
    if (cells.length > width && (listsNodes || cells.slice(width).some((cell) => /\p{L}/u.test(cell))))
      throw table.error(
        line,
        `${quoted(cells.join(" | "))} has more cells than the other rows. Quote names that hold the separator.`,
      );
    if (!child && !parent) throw table.error(line, "the columns of the child and the parent are both empty.");
    if (mayMeanNone(child)) children.add(child);
    if (!child || !parent) visit(child || parent, undefined, child ? cells : [], line);
    else if (mayMeanNone(parent)) waiting.push([child, parent, cells, line]);
    else if (mayBeList && ID_LIST.test(parent))
      for (const each of parent.match(/\d+/g) ?? []) visit(child, each, cells, line);
    else visit(child, parent, cells, line);
  });
  for (const [child, parent, ...row] of waiting)
    visit(child, children.has(parent as string) ? parent : undefined, ...row);
}

/** For a table in which nodes have both an id and a name. */
export function readNamedLinks(table: Table, links: Links, { onNotice }: EdgeSettings): LabelledNodes {
  const nodes = new LabelledNodes();
  const cellOf = (cells: string[], column?: Column) => column && cells[column.index];
  forEachLink(table, links, (child, parent, cells) => {
    const node = nodes.add(child, cellOf(cells, links.name));
    if (parent !== undefined) nodes.link(node, nodes.add(parent, cellOf(cells, links.parentName), { isGuess: true }));
  });
  const orphans = nodes.unlabelled();
  if (orphans.length > 0)
    onNotice?.(
      `${table.name} has no row for ${counted(orphans.length, "parent")}, such as ${quoted(orphans[0])}. Each becomes a root, named by its id.`,
    );
  return nodes;
}

const COUNT = /^(counts?|freq(uency)?|weight|n|回数|頻度|件数)$/;

/** The column that is headed as such, or else the first of numbers after the pair. */
export function countColumn({ columns }: Table, { child, parent }: Links): Column | undefined {
  return (
    columns.find((column) => column !== child && column !== parent && COUNT.test(headingKey(column.heading))) ??
    columns.find(({ kind, index }) => kind !== "text" && index > Math.max(child.index, parent.index))
  );
}

/** A row with one name, as databases write a root, is a node without an edge. */
export function readLinks(table: Table, links: Links, edges: EdgeList, { onNotice, noisy }: EdgeSettings): void {
  const counts = noisy ? countColumn(table, links) : undefined;
  const countOf = (cells: string[], line: number) => {
    const count = counts && cellNumber(cells[counts.index] || "1");
    if (count === undefined || (count >= 0 && count < Infinity)) return count;
    throw table.error(line, `the count ${quoted(cells[counts?.index ?? 0])} is not a number from 0 up.`);
  };
  const alone: { line: number; name: string }[] = [];
  forEachLink(table, links, (child, parent, cells, line) => {
    if (parent === undefined) alone.push({ line, name: child });
    else edges.addEdge(child, parent, countOf(cells, line));
  });
  const firstEdgeStandsApart = edges.pairs.length > 2 && edges.pairs.every((node, at) => at < 2 || node > 1);
  if (!table.header && !noisy && firstEdgeStandsApart) {
    const edge = `an edge from ${quoted(edges.names[0])} to ${quoted(edges.names[1])}, which no other line names`;
    onNotice?.(`Line ${table.sample[0].line} is taken as ${edge}. If it is a header, give \`header: "yes"\`.`);
  }
  const unlinked = alone.filter(({ name }) => !edges.has(name));
  for (const { line, name } of unlinked) {
    if (!table.header && /[\t,;]/.test(name))
      throw table.error(line, `${quoted(name)} has another separator than the other lines.`);
    edges.addNode(name);
  }
  if (unlinked.length > 0) {
    const example = `${quoted(unlinked[0].name)} on line ${unlinked[0].line}`;
    onNotice?.(`${edges.source} has ${counted(unlinked.length, "node")} without an edge, such as ${example}.`);
  }
}
