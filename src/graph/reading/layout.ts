// Settles, from a table's header and its cells, which columns give the hierarchy.
import { OptionError } from "../../errors.js";
import {
  type Column,
  distinctCount,
  headingKey,
  isMissing,
  type Table,
  type TableSpec,
} from "../../io/tables/table.js";
import type { EdgeSettings } from "../options.js";
import { hasArrow, separatorOf } from "./paths.js";

export interface Links {
  /** Holds what the parents refer to. */
  readonly child: Column;
  readonly parent: Column;
  readonly name?: Column;
  readonly parentName?: Column;
  /** Whether each row is a node with its id, as in a database, where the parent 0 means none. */
  readonly listsNodes: boolean;
}

/** With "lines", each whole line is a path. */
export type Layout = "lines" | { path: Column } | { levels: readonly Column[] } | Links;

const ID = "id|code|key|no|number|uuid|コード|番号";
const NAME = "name|label|title|名前?|名称";
const CHILD = new RegExp(
  `^(child|hyponym|descendant|narrower|sub ?(class|category|type)|employee|source|src|from|(id|node) ?1|子)( ?(${ID}|${NAME}|node))?$`,
);
const SELF = new RegExp(
  `^(node|item|term|concept|category|class|カテゴリー?|分類)$|(^| |(?<=\\P{ASCII}))(${ID})$`,
  "u",
);
const PARENT = new RegExp(
  `(^| )parent( |$)|^(親|上位)|^(parent|hypernym|ancestor|broader|super ?(class|category|type)|is a|manager|supervisor|reports ?to|target|dst|to|p ?id|(id|node) ?2)( ?(${ID}|${NAME}|node|category))?$`,
);
const NAMING = new RegExp(`(^| |(?<=\\P{ASCII}))(${NAME})$`, "u");
const PATH = /(^| )(path|breadcrumbs?|hierarchy|lineage|taxonomy|taxon)$|^パス$/;
const LEVEL =
  /^((sub ?)*(category|class|type|group|section|division)|(level|lvl|l|tier|cat|category) ?\d+( name)?|department|segment|team|item|product|name|domain|kingdom|phylum|order|family|genus|species|continent|country|region|state|city|[大中小細](分類|カテゴリー?)|品目|商品名?)$/;
const REMARK = /descr|note|comment|remark|url|link|slug|date|created|updated|image|status|sku|説明|備考/;

export function edgeSpec({
  header,
  childColumn,
  parentColumn,
  nameColumn,
  pathColumn,
  levelColumns,
}: EdgeSettings): TableSpec {
  const roles = {
    child: { heading: CHILD, telling: /^(child|hyponym|子)| ?\d$| id$/, option: "childColumn", given: childColumn },
    self: { heading: SELF, telling: /(^| )id$/ },
    parent: { heading: PARENT, telling: /parent|hypernym|^親./, option: "parentColumn", given: parentColumn },
    name: { heading: NAMING, option: "nameColumn", given: nameColumn },
    path: { heading: PATH, option: "pathColumn", given: pathColumn },
    levels: { heading: LEVEL, telling: /\d|^sub|分類/, option: "levelColumns", given: levelColumns?.split(",") },
  };
  return { roles, fewestCells: 2, header };
}

/** An id as it is compared. In a column with a gap, pandas writes 2 as 2.0; and R writes 1000000 as 1e+06. */
export function idIn({ kind }: Column, cell = ""): string {
  if (kind === "text" || !/[.,e]/.test(cell)) return cell;
  if (/^\d(\.\d+)?e\+\d+$/.test(cell)) return String(Number(cell));
  return kind === "integer" ? cell.replace(/^(-?\d+)(?:\.0+|,0)$/, "$1") : cell;
}

/** The distinct values of each column, over the whole table. */
function valuesOf(table: Table, columns: readonly Column[]) {
  const values = new Map(columns.map((column) => [column, new Set<string>()]));
  let rowCount = 0;
  table.forEachRow(({ cells }) => {
    rowCount++;
    for (const [column, found] of values) found.add(idIn(column, cells[column.index]));
  });
  const of = (column: Column) => values.get(column) as Set<string>;
  /** The share of the parents that are among the ids. */
  const among = (parent: Column, ids: Column) => {
    const parents = [...of(parent)].filter(
      (value) => !isMissing(value) && (of(ids).has(value) || !/^(0|-1)$/.test(value)),
    );
    return parents.filter((value) => of(ids).has(value)).length / (parents.length || 1);
  };
  return { among, isUnique: (column: Column) => of(column).size === rowCount };
}

const isText = ({ kind }: Column) => kind === "text";
const isIdLike = (column: Column) =>
  !isText(column) || new RegExp(`(^|[^a-z])(${ID})$`).test(headingKey(column.heading));

function linksByHeader(table: Table, settings: EdgeSettings): Links | undefined {
  const parents = table.headed("parent");
  if (parents.length === 0) return undefined;
  const apart = (columns: readonly Column[]) => columns.filter((column) => !parents.includes(column));
  const [children, selves] = [apart(table.headed("child")), apart(table.headed("self"))];
  const names = apart(table.headed("name"));
  const headed = settings.childColumn ? children : [...new Set([...children, ...selves, ...names])];
  const others = apart(table.columns).filter((column) => !headed.includes(column) && (column.heading || !table.header));
  const candidates = settings.childColumn ? headed : [...headed, ...others];
  // Ids tell apart what names may not, so they come first.
  const pairs = parents
    .toSorted((a, b) => Number(isIdLike(b)) - Number(isIdLike(a)))
    .flatMap((parent) => candidates.map((child) => ({ child, parent })));
  let [chosen] = pairs;
  if (pairs.length > 1) {
    const { among } = valuesOf(table, [...parents, ...candidates]);
    const fit = ({ child, parent }: (typeof pairs)[0]) => {
      const [share, isAlike] = [among(parent, child), isText(child) === isText(parent)];
      // Small numbers meet by chance, so a column that is headed as the child's needs no such evidence.
      if (headed.includes(child))
        return children.includes(child) && isAlike ? 3 + Number(share > 0) : share > 0 ? 2 + share : Number(isAlike);
      return isText(child) || headed.length === 0 ? 2 * share + 0.5 * Number(isAlike) : -1;
    };
    const fits = pairs.map(fit);
    chosen = pairs[fits.indexOf(Math.max(...fits))];
    if (Math.max(...fits) <= 0.5 && fits.filter((each) => each === Math.max(...fits)).length > 1)
      throw table.ambiguous("which column the parents refer to", candidates, "child");
  }
  if (!chosen) return undefined;
  const { child, parent } = chosen;
  const listsNodes = !children.includes(child) || (isIdLike(child) && /^employee/.test(headingKey(child.heading)));
  const texts = [...names, ...children, ...selves, ...others].filter(
    (column) => column !== child && isText(column) && !isIdLike(column),
  );
  const plain = texts.filter(
    (column) =>
      !REMARK.test(headingKey(column.heading)) &&
      (headed.includes(column) || distinctCount(column) > 0.8 * distinctCount(child)),
  );
  const name = settings.nameColumn
    ? names[0]
    : isIdLike(child)
      ? plain.find((column) => headed.includes(column) || (plain.length === 1 && listsNodes))
      : undefined;
  const parentName = name && parents.find((column) => column !== parent && isText(column) && !isIdLike(column));
  return { child, parent, name: name === child ? undefined : name, parentName, listsNodes };
}

/** Whether each column's values mostly lie within one value of the column before. */
function isNested(levels: readonly Column[]): boolean {
  return levels.slice(1).every((level, above) => {
    const pairs = new Set(
      level.sample.flatMap((cell, row) =>
        cell && levels[above].sample[row] ? `${levels[above].sample[row]}\n${cell}` : [],
      ),
    );
    const isRagged = level.sample.includes("") || levels[above].sample.includes("");
    return (
      pairs.size <= 1.25 * distinctCount(level) + 1 &&
      (isRagged || distinctCount(level) >= distinctCount(levels[above]))
    );
  });
}

function levelsOf(table: Table): Column[] | undefined {
  const texts = table.columns.filter(
    (column) => isText(column) && !REMARK.test(headingKey(column.heading)) && !(column.heading && isIdLike(column)),
  );
  const headed = table.headed("levels").filter(isText);
  const isTopShared = (levels: Column[]) =>
    levels[0].sample.lastIndexOf(levels[0].sample[0]) > 0 || levels[1].sample[0] === "" || levels[0].sample[1] === "";
  const orders = [texts, texts.toReversed()];
  if (table.header && headed.length > 1) {
    const levels =
      orders.find((order) => isNested(order) && distinctCount(order[0]) < order[0].sample.length) ??
      (headed.length === texts.length ? texts : undefined);
    if (!levels) throw table.ambiguous("which columns are the levels", texts, "levels");
    return levels;
  }
  const widens = (order: Column[]) => distinctCount(order[0]) < distinctCount(order[1]) && isNested(order);
  // Without a header, a subject, a relation and an object could pass for levels from the leaf up.
  return texts.length > 2 ? (table.header ? orders : [texts].filter(isTopShared)).find(widens) : undefined;
}

/** A child and its parent with weights after them, or else the one pair of columns that are ids and their parents. */
function linksByCells(table: Table, { parentFirst }: EdgeSettings): Links {
  const columns = table.columns.filter(({ heading }) => heading || !table.header);
  const [first, second, ...rest] = columns;
  if (rest.length === 0 && table.headed("self").some(isIdLike) && table.headed("name").length > 0)
    throw table.ambiguous("which column holds the parents", columns, "parent");
  const plain = { child: parentFirst ? second : first, parent: parentFirst ? first : second, listsNodes: false };
  const isWeighted = !rest.some(isText) && isText(first) === isText(second);
  if (rest.length === 0 || (isWeighted && isText(first))) return plain;
  const { among, isUnique } = valuesOf(table, columns);
  if (
    isWeighted &&
    (among(second, first) > 0 || among(first, second) > 0 || rest.every(({ kind }) => kind === "number"))
  )
    return plain;
  const pairs = columns
    .filter(isUnique)
    .flatMap((child) =>
      columns.filter((parent) => parent !== child && among(parent, child) >= 0.9).map((parent) => ({ child, parent })),
    );
  if (pairs.length !== 1 || (table.delimiter === " " && columns.every(isText))) {
    if (isWeighted) return plain;
    throw table.ambiguous("which columns are the child and the parent", columns, "child", "parent", "levels");
  }
  const [{ child, parent }] = pairs;
  const texts = columns.filter((column) => column !== child && column !== parent && isText(column));
  const name =
    table.given("name")[0] ??
    (isText(child) ? undefined : texts.find((column) => distinctCount(column) > 0.5 * distinctCount(child)));
  return { child, parent, name, listsNodes: true };
}

function pathsOf(table: Table): Layout | undefined {
  const rows = table.sample;
  const arrows = (column: Column) => column.sample.filter(hasArrow).length;
  const [path] = table.columns.toSorted((a, b) => arrows(b) - arrows(a));
  const isSplit = rows.filter(({ cells }) => cells.filter(Boolean).length > 1).length > 0.9 * rows.length;
  const isPaths = path && (arrows(path) >= rows.length / 5 || (arrows(path) > 0 && !isSplit));
  if (!isPaths) {
    const slashed = table.headed("path").find(({ sample }) => separatorOf(sample, true));
    return slashed ? { path: slashed } : table.columns.length < 2 ? "lines" : undefined;
  }
  // The commas of "Food, Drinks > Tea" are part of the names.
  const hasNumbers = table.columns.some((column) => column !== path && !isText(column));
  const isOwnColumn =
    table.delimiter === "\t" || hasNumbers || (path.index > 0 && distinctCount(table.columns[0]) === rows.length);
  const isTable = table.delimiter !== " " && (table.header ? table.header.cells.length > 1 : isSplit && isOwnColumn);
  return isTable ? { path } : "lines";
}

export function findLayout(table: Table, settings: EdgeSettings): Layout {
  if (settings.pathColumn)
    return table.delimiter === " " || table.columns.length < 2 ? "lines" : { path: table.given("path")[0] };
  if (settings.levelColumns) return { levels: table.given("levels") };
  const headed = linksByHeader(table, settings);
  if (headed) return !settings.nameColumn && headed.name?.sample.some(hasArrow) ? { path: headed.name } : headed;
  if (settings.childColumn)
    throw new OptionError("`childColumn` needs `parentColumn` here.", { code: "MISSING_OPTION" });
  const paths = pathsOf(table);
  if (paths) return paths;
  // Names with spaces would pass for levels.
  const levels = table.delimiter === " " ? undefined : levelsOf(table);
  if (levels?.length !== 2) return levels ? { levels } : linksByCells(table, settings);
  // Two levels may be a child and its parent, at any depth.
  const [parent, child] = levels;
  return valuesOf(table, levels).among(parent, child) > 0 ? { child, parent, listsNodes: false } : { levels };
}
