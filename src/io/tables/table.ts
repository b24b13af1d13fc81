// Finds the header of a table and the type of each column, and gives callers the columns of their roles.
import { InputError, malformed } from "../../errors.js";
import { optionText } from "../../options.js";
import { grouped, quoted } from "../../wording.js";

const SAMPLE_LINES = 1000;
/** A header stands within this many rows of the top. */
const HEADER_ROWS = 10;
/** How databases, pandas and R write a missing value. */
const MISSING = /^(null|none|nil|nan|n\/?a|#n\/a|<na>|\\n|-|\(null\)|\[null\])?$/i;
/** Over numbers, these are a faulty value and no heading. */
const SPOILT_NUMBER = /^#|^[-+]?inf(inity)?$|\d[.,]\d/i;
const DELIMITER_NAMES: Record<string, string> = {
  "\t": "tabs",
  ";": "semicolons",
  ",": "commas",
  "|": "bars",
  " ": "spaces",
};

export interface TableRow {
  readonly line: number;
  readonly cells: string[];
}

export interface RowSource {
  /** What messages call it. */
  readonly name: string;
  readonly delimiter: string;
  /** Visits the rows, or those of the first lines, until `visit` returns false. */
  forEachRow(visit: (row: TableRow) => unknown, mostLines?: number): void;
}

/** What a caller needs a column for. Headings are matched in lower case, with spaces for `_`, `-` and camel case. */
export interface Role {
  readonly heading?: RegExp;
  /** Those of its headings that are hardly ever data. */
  readonly telling?: RegExp;
  /** The option that names the column outright, and its value: headings or numbers from 1. */
  readonly option?: string;
  readonly given?: string | readonly string[];
}

export interface TableSpec {
  readonly roles: Readonly<Record<string, Role>>;
  /** Of a row of data. Shorter rows at the top are titles, and are left out unless `keepsTitles`. */
  readonly fewestCells: number;
  readonly keepsTitles?: boolean;
  /** With "yes", a title may stand above it. */
  readonly header?: "auto" | "yes" | "no" | "first";
  /** Whether the only column may have a header too. */
  readonly headsLoneColumn?: boolean;
  /** Whether cells usually hold spaces; and whether they may be long text, with line ends. */
  readonly hasSpaces?: boolean;
  readonly hasProse?: boolean;
}

export interface Column {
  readonly index: number;
  /** Empty without a header. */
  readonly heading: string;
  readonly kind: "integer" | "number" | "text";
  /** Its first cells. */
  readonly sample: readonly string[];
}

export const isMissing = (cell = "") => MISSING.test(cell);
export const isInteger = (cell: string) => /^-?\d+(\.0+|,0)?$|^\d(\.\d+)?e\+\d+$/.test(cell);

/** The number in a cell, with a point or a comma before its fraction. NaN if it holds none. */
export function cellNumber(cell = ""): number {
  const plain = cell.normalize("NFKC").replace(",", ".").replace("−", "-");
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}

const isNumber = (cell?: string) => !Number.isNaN(cellNumber(cell));

export function headingKey(cell: string): string {
  return cell
    .slice(0, 200)
    .normalize("NFKC")
    .replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ")
    .trim()
    .toLowerCase();
}

const sameHeading = (a: string, b: string) => headingKey(a).replaceAll(" ", "") === headingKey(b).replaceAll(" ", "");
const isGiven = (key: string, { roles }: TableSpec) =>
  Object.values(roles).some(({ given = [] }) =>
    [given].flat().some((name) => !isInteger(name) && sameHeading(name, key)),
  );

export function isHeading(key: string, spec: TableSpec): "telling" | "possible" | undefined {
  const roles = Object.values(spec.roles).filter(({ heading }) => heading?.test(key));
  if (isGiven(key, spec) || roles.some(({ telling }) => telling?.test(key))) return "telling";
  return roles.length > 0 ? "possible" : undefined;
}

function kindOf(cells: readonly string[]): Column["kind"] {
  const present = cells.filter((cell) => !isMissing(cell));
  if (present.filter(isNumber).length <= present.length / 2) return "text";
  return present.every(isInteger) ? "integer" : "number";
}

const cellsAt = (rows: readonly TableRow[], index: number) => rows.map(({ cells }) => cells[index] ?? "");
const sameCells = (a: TableRow, b: TableRow) =>
  a.cells.length === b.cells.length && a.cells.every((cell, at) => cell === b.cells[at]);

/** 0, 1, 2 and so on, or from 1. */
export function isRowNumber({ sample }: Pick<Column, "sample">): boolean {
  return /^[01]$/.test(sample[0]) && sample.every((cell, row) => cell === String(Number(sample[0]) + row));
}

/** The place of the header among the rows, or -1. Its cells are headings, or stand over numbers, and are not data elsewhere. */
function findHeader(rows: readonly TableRow[], spec: TableSpec): number {
  const isFull = ({ cells }: TableRow) => cells.length >= Math.max(spec.fewestCells, spec.headsLoneColumn ? 1 : 2);
  const firstFull = rows.findIndex((row) => row.cells.length > 1 && row.cells.length >= spec.fewestCells);
  if (spec.header === "no" || spec.header === "first") return spec.header === "no" ? -1 : 0;
  const recurs = (row: TableRow) =>
    rows.some(
      (other) =>
        !sameCells(other, row) && other.cells.some((cell) => cell && !isNumber(cell) && row.cells.includes(cell)),
    );
  const top = rows.slice(0, HEADER_ROWS);
  const scores = top.map((row, place) => {
    if (!isFull(row) || (place > 0 && place === rows.length - 1 && rows[0].cells.length > 1)) return 0;
    const keys = row.cells.map(headingKey);
    if (keys.some((key) => isGiven(key, spec))) return 100 + keys.length;
    const matches = keys.map((key) => isHeading(key, spec)).filter(Boolean);
    const telling = matches.filter((match) => match === "telling").length;
    const isApart =
      !recurs(row) &&
      !top
        .slice(0, place)
        .some((above) => above.cells.length >= row.cells.length && above.cells.length > 1 && recurs(above));
    if ((telling > 1 && (isApart || place <= firstFull + 1)) || (isApart && (telling > 0 || matches.length > 1)))
      return 1 + keys.length;
    const body = rows.slice(place + 1).filter((other) => !sameCells(other, row));
    if (place > firstFull + 1 || body.length === 0) return 0;
    const overNumbers = row.cells.filter((_, index) => kindOf(cellsAt(body, index)) !== "text");
    // pandas leaves its index without a heading, and numbers the columns that have no name.
    const isFromPandas = row.cells[0] === "" && isRowNumber({ sample: cellsAt(body, 0) });
    return Number(
      isFromPandas ||
        (overNumbers.some((cell) => /\p{L}/u.test(cell) && !isMissing(cell) && !SPOILT_NUMBER.test(cell)) &&
          !overNumbers.some(isNumber)),
    );
  });
  const best = Math.max(0, ...scores);
  return best > 0 ? scores.indexOf(best) : spec.header === "yes" ? Math.max(0, firstFull) : -1;
}

export class Table {
  readonly name: string;
  readonly delimiter: string;
  readonly header?: TableRow;
  /** Without those that are empty and have no heading. */
  readonly columns: readonly Column[];
  /** The first rows of data. */
  readonly sample: readonly TableRow[];
  readonly #source: RowSource;
  readonly #roles: TableSpec["roles"];

  constructor(source: RowSource, spec: TableSpec) {
    const rows: TableRow[] = [];
    source.forEachRow((row) => rows.push(row), SAMPLE_LINES);
    const place = findHeader(rows, spec);
    const header: TableRow | undefined = rows[place];
    const first =
      header || spec.keepsTitles
        ? place + 1
        : rows.findIndex(({ cells }) => cells.filter(Boolean).length >= spec.fewestCells);
    this.sample = rows.slice(Math.max(0, first)).filter((row) => !header || !sameCells(row, header));
    const length = Math.max(header?.cells.length ?? 0, ...this.sample.map(({ cells }) => cells.length));
    const all = Array.from({ length }, (_, index) => {
      const sample = cellsAt(this.sample, index);
      return { index, heading: header?.cells[index] ?? "", kind: kindOf(sample), sample };
    });
    this.columns = all.filter(({ heading, sample }) => heading || sample.some(Boolean));
    this.header = header;
    this.name = source.name;
    this.delimiter = source.delimiter;
    this.#source = source;
    this.#roles = spec.roles;
  }

  /** Visits the rows of data. A header comes again where files were joined, and is passed over. */
  forEachRow(visit: (row: TableRow) => unknown): void {
    const [{ header }, firstLine] = [this, this.sample[0]?.line ?? Infinity];
    this.#source.forEachRow((row) => row.line < firstLine || (header && sameCells(row, header)) || visit(row));
  }

  rows(): TableRow[] {
    const rows: TableRow[] = [];
    this.forEachRow((row) => rows.push(row));
    return rows;
  }

  /** The columns that a role's option names. */
  given(role: string): Column[] {
    const { given = [], option = role } = this.#roles[role];
    return [given].flat().map((name) => {
      const column =
        this.columns.find(({ heading }) => sameHeading(heading, name)) ??
        this.columns.find(({ index }) => String(index + 1) === name);
      if (column) return column;
      const line = (this.header ?? this.sample[0])?.line ?? 1;
      const names = (this.header ?? this.sample[0])?.cells.slice(0, 12).map(quoted).join(", ");
      const cause = `there is no column ${quoted(name)}, only ${names}. Give ${optionText(option)} a heading, or a column's number.`;
      throw malformed({ path: this.name, line }, cause);
    });
  }

  /** The columns that a role's option names, or else those that have one of its headings. */
  headed(role: string): Column[] {
    const { given, heading } = this.#roles[role];
    return given ? this.given(role) : this.columns.filter((column) => heading?.test(headingKey(column.heading)));
  }

  /** `cause` says what cannot be told, and the error names the options of `roles`. */
  ambiguous(cause: string, candidates: readonly Column[], ...roles: string[]): InputError {
    const options = roles.flatMap((role) => this.#roles[role].option ?? []).map((option) => optionText(option));
    const choices = candidates
      .slice(0, 12)
      .map((column) => `${nameOf(column)} (${quoted(column.sample.find(Boolean) ?? "")})`);
    const advice = options.length > 0 ? `Name the columns with ${options.join(" or ")}.` : "Remove the other columns.";
    return new InputError(`Cannot tell ${cause} in ${this.name}, among ${choices.join(", ")}. ${advice}`, {
      code: "AMBIGUOUS",
      path: this.name,
    });
  }

  error(line: number, cause: string): InputError {
    return malformed({ path: this.name, line }, cause);
  }

  /** One line that says which columns serve for what. */
  describe(uses: Record<string, Column | readonly Column[] | undefined>): string {
    const parts = Object.entries(uses).flatMap(([use, columns]) =>
      columns ? `${use} from ${[columns].flat().map(nameOf).join(", ")}` : [],
    );
    const cut = this.columns.length > 1 ? `${DELIMITER_NAMES[this.delimiter]} between the cells` : "one column";
    const header = this.header ? `a header on line ${grouped(this.header.line)}` : "no header";
    return `${this.name} has ${cut} and ${header}. Taking ${parts.join("; ")}.`;
  }
}

function nameOf({ heading, index }: Column): string {
  return heading ? quoted(heading) : `column ${index + 1}`;
}

export function distinctCount({ sample }: Column): number {
  return new Set(sample.filter(Boolean)).size;
}
