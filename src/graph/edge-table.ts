import { cellNumber, forEachRow, lineError, type TableRow } from "../io/tables/table.js";
import { counted, quoted } from "../wording.js";
import type { EdgeList } from "./edge-list.js";
import type { EdgeSettings } from "./options.js";

const CHILD_HEADING =
  /^(child|hyponym|descendant|narrower|sub ?(class|category|type)|employee|source|src|from|(id|node) ?1|子)( ?(id|name|node|code))?$/;
/** Headings that mean the child only beside a heading for the parent. */
const SELF_HEADING = /^(id|node|name|code|item|term|concept|category|class)( ?(id|name|code))?$/;
const PARENT_HEADING =
  /^(parent|hypernym|ancestor|broader|super ?(class|category|type)|manager|reports ?to|target|dst|to|(id|node) ?2|親)( ?(id|name|node|code|category))?$/;
/** A header stands within this many rows of the top. */
const HEADER_ROWS = 10;

/** The columns of the child and of the parent, if the row is a header. */
function headedColumns({ cells }: TableRow): [number, number] | undefined {
  const headings = cells.map((cell) => cell.normalize("NFKC").toLowerCase().replace(/[_-]/g, " "));
  const [child, self, parent] = [CHILD_HEADING, SELF_HEADING, PARENT_HEADING].map((pattern) =>
    headings.findIndex((heading) => pattern.test(heading)),
  );
  if (parent >= 0 && Math.max(child, self) >= 0) return [child >= 0 ? child : self, parent];
  const general = headings.indexOf("category");
  return child >= 0 && general >= 0 ? [child, general] : undefined;
}

interface EdgeColumns {
  /** Of the child and of the parent. */
  readonly columns: readonly number[];
  readonly hasHeader: boolean;
  /** The line of the first edge. Any above it are a title or the header. */
  readonly firstLine: number;
}

function findEdgeColumns(top: readonly TableRow[], parentFirst: boolean): EdgeColumns {
  for (const row of top) {
    const columns = headedColumns(row);
    if (columns) return { columns, hasHeader: true, firstLine: row.line + 1 };
  }
  const first = top.find(({ cells }) => cells.filter(Boolean).length > 1);
  const left = first?.cells.findIndex(Boolean) ?? 0;
  return { columns: parentFirst ? [left + 1, left] : [left, left + 1], hasHeader: false, firstLine: first?.line ?? 1 };
}

/** Reads rows of a child and its parent. A row with one name, as databases write a root, is a node without an edge. */
export function readEdgeTable(
  text: string,
  path: string,
  edges: EdgeList,
  { parentFirst, onNotice }: EdgeSettings,
): void {
  const top: TableRow[] = [];
  forEachRow(text, path, 2, (row) => top.push(row) < HEADER_ROWS);
  const { columns, hasHeader, firstLine } = findEdgeColumns(top, parentFirst);
  const alone: { line: number; name: string }[] = [];
  forEachRow(text, path, 2, ({ line, cells }) => {
    if (line < firstLine) return;
    const [child, parent] = [cells[columns[0]], cells[columns[1]]];
    const isStray = (cell: string, column: number) =>
      cell && !columns.includes(column) && Number.isNaN(cellNumber(cell));
    if (!hasHeader && cells.some(isStray)) {
      const advice = 'Head the columns to use "child" and "parent", and quote names that hold the separator.';
      throw lineError(path, line, `${quoted(cells.join(" | "))} has more than two names and a weight. ${advice}`);
    }
    if (child && parent) edges.addEdge(child, parent);
    else if (child || parent) alone.push({ line, name: child || parent });
    else throw lineError(path, line, "the columns of the child and the parent are both empty.");
  });

  const firstEdgeStandsApart = edges.pairs.length > 2 && edges.pairs.every((node, at) => at < 2 || node > 1);
  if (!hasHeader && firstEdgeStandsApart) {
    const edge = `an edge from ${quoted(edges.names[0])} to ${quoted(edges.names[1])}, which no other line names`;
    onNotice?.(`Line ${firstLine} is taken as ${edge}. If it is a header, write "child" and "parent".`);
  }
  const unlinked = alone.filter(({ name }) => !edges.has(name));
  for (const { line, name } of unlinked) {
    if (!hasHeader && /[\t,;]/.test(name))
      throw lineError(path, line, `${quoted(name)} has another separator than the other lines.`);
    edges.addNode(name);
  }
  if (unlinked.length > 0) {
    const example = `${quoted(unlinked[0].name)} on line ${unlinked[0].line}`;
    onNotice?.(`${edges.source} has ${counted(unlinked.length, "node")} without an edge, such as ${example}.`);
  }
}
