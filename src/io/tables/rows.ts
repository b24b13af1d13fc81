// Cuts delimited text into rows of cells.
import Papa from "papaparse";
import { malformed } from "../../errors.js";
import { countLineEnds } from "../../text/tokenizer/normalize.js";
import { headingKey, isHeading, type RowSource, Table, type TableRow, type TableSpec } from "./table.js";

/** In order of preference: cells of a semicolon table may hold commas, and cells of any table may hold spaces. */
const DELIMITERS = ["\t", ";", ",", "|", " "];
/** The rules and the footer of a printed table, and Markdown's fences. */
const DECORATION = /^(?=.*[-=]{3})[-+:=| ]+$|^```|^\(\d+ ?rows?\)$/;
const SAMPLE_LINES = 200;

function usual(values: readonly number[]): number {
  const votes = new Map<number, number>();
  for (const value of values) votes.set(value, (votes.get(value) ?? 0) + 1);
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 1;
}

/** The delimiter that shows a header, or else that splits most lines into enough cells. A title cannot sway it. */
function findDelimiter(lines: readonly string[], spec: TableSpec): string {
  const tables = DELIMITERS.map((delimiter) =>
    lines.map((line) =>
      line.includes('"') ? (parseLine(line, delimiter) ?? line.split(delimiter)) : line.split(delimiter),
    ),
  );
  const isSplit = (cells: string[], delimiter: string) =>
    spec.fewestCells > 1
      ? cells.filter((cell) => cell.trim()).length >= spec.fewestCells
      : cells.length > 1 &&
        (delimiter !== " " || (cells.length === 2 && cells.some((cell) => /^\d+$/.test(cell)) && !spec.hasSpaces));
  const fits = tables.map((rows, place) => rows.filter((cells) => isSplit(cells, DELIMITERS[place])).length);
  const headed = tables
    .slice(0, -1)
    .findIndex(
      (rows, place) =>
        fits[place] > 1 &&
        rows
          .slice(0, 10)
          .some((cells) => cells.length > 1 && cells.some((cell) => isHeading(headingKey(cell), spec) === "telling")),
    );
  if (headed >= 0) return DELIMITERS[headed];
  if (
    spec.headsLoneColumn &&
    lines.slice(0, 3).some((line) => isHeading(headingKey(line.replace(/^"|"$/g, "")), spec) === "telling")
  )
    return "\t";
  // A plain list may hold commas and spaces in its words, so it takes most lines to make a table of it.
  const fewest = spec.fewestCells === 1 ? 0.7 * lines.length : 0;
  return DELIMITERS[fits.findIndex((count) => count > fewest && count >= Math.max(...fits) / 2)] ?? "\t";
}

function parseLine(line: string, delimiter: string): string[] | undefined {
  const { data, errors } = Papa.parse<string[]>(line, { delimiter, newline: "\n" });
  return errors.length > 0 ? undefined : data[0];
}

/**
 * Quotation marks follow RFC 4180 until one turns out to be part of the text, as in most TSV. From there on, each line
 * is one row.
 */
export class RowParser {
  readonly delimiter: string;
  /** The number of the next line. */
  line: number;
  readonly #name: string;
  readonly #spansLines: boolean;
  /** The cells of a usual line. */
  readonly #width: number;
  #hasStrays = false;

  constructor(start: string, name: string, spec: TableSpec, line = 1) {
    const lines = start.split("\n", SAMPLE_LINES).filter((each) => each.trim() && !/^#+( |$)/.test(each));
    this.delimiter = findDelimiter(lines, spec);
    const header = lines
      .slice(0, 10)
      .find((each) =>
        this.#split(each).some((cell) => isHeading(headingKey(cell.replaceAll('"', "")), spec) === "telling"),
      );
    const widthOf = (each: string) =>
      (parseLine(each, this.delimiter) ?? this.#split(each)).filter((cell) => cell || this.delimiter !== " ").length;
    this.#width = header ? widthOf(header) : usual(lines.map(widthOf));
    this.#spansLines = this.#width > 1 || Boolean(spec.hasProse);
    this.#name = name;
    this.line = line;
  }

  /** Visits whole rows until `visit` returns false, and returns the text that is left. More follows unless `isLast`. */
  parse(whole: string, isLast: boolean, visit: (row: TableRow) => unknown): string {
    const text = isLast ? whole : whole.slice(0, whole.lastIndexOf("\n") + 1);
    let [start, goesOn] = [0, true];
    const take = (cells: string[], end: number, lines = 1) => {
      goesOn = visit({ line: this.line, cells }) !== false;
      this.line += lines;
      start = end;
    };
    const lineEnd = () => text.indexOf("\n", start) + 1 || text.length;
    const hasQuotes = text.includes('"');
    if (hasQuotes && !this.#hasStrays) {
      // The library drops a byte order mark, and counts from after it.
      const offset = Number(text[0] === "\ufeff");
      Papa.parse<string[]>(text, {
        delimiter: this.delimiter,
        newline: "\n",
        step: ({ data, errors, meta }, parser) => {
          const end = meta.cursor + offset;
          const isPlain = errors.length === 0 && end <= lineEnd() && data.length >= this.#width;
          const raw = isPlain ? "" : text.slice(start, end);
          const isUnfinished = !isLast && errors.length === 1 && errors[0].code === "MissingQuotes";
          this.#hasStrays = raw.includes('"') && this.#isStray(raw, errors.length > 0 && !isUnfinished, isUnfinished);
          if (this.#hasStrays || isUnfinished || start === text.length) return parser.abort();
          take(data, end, countLineEnds(raw) || 1);
          if (!goesOn) parser.abort();
        },
      });
    }
    while ((this.#hasStrays || !hasQuotes) && goesOn && start < text.length) {
      const end = lineEnd();
      take(this.#cellsOf(text.slice(start, text[end - 1] === "\n" ? end - 1 : end)), end);
    }
    return whole.slice(start);
  }

  #split(line: string): string[] {
    return this.delimiter === " " ? line.split(" ").filter(Boolean) : line.split(this.delimiter);
  }

  /** Whether the quotation marks of what was parsed as one row have swallowed lines or cells that stand on their own. */
  #isStray(raw: string, isMalformed: boolean, isUnfinished: boolean): boolean {
    if (isMalformed || !this.#spansLines) return true;
    // A quoted text may have commas on each line, but then before a space or within a number.
    const isProse = (line: string) => this.delimiter === "," && /, |\d,\d{3}\b/.test(line);
    const isRow = (line: string) => this.#split(line).length === this.#width && !isProse(line);
    const areRows = (most: number) => {
      const lines = raw.split("\n", most).filter((line) => line.trim());
      return lines.every(isRow) && (most < SAMPLE_LINES || lines.length > Number(isUnfinished));
    };
    // Most quoted texts show on their first lines that they are no rows.
    return this.#width > 1 && areRows(3) && areRows(SAMPLE_LINES);
  }

  #cellsOf(line: string): string[] {
    const plain = this.#split(line);
    const parsed = line.includes('"') ? parseLine(line, this.delimiter) : plain;
    if (parsed && (parsed.length >= this.#width || plain.length !== this.#width)) return parsed;
    if (plain.length <= this.#width || this.delimiter === "\t" || this.delimiter === " ") return plain;
    const cause = 'a quotation mark is not closed, or out of place. Write one inside a quoted cell as "".';
    throw malformed({ path: this.#name, line: this.line }, cause);
  }
}

/** The rows of a text, trimmed, without empty ones, `# comments` and decoration. */
function rowsOf(text: string, name: string, spec: TableSpec, isWhole: boolean): RowSource {
  const { delimiter } = new RowParser(text, name, spec);
  const forEachRow = (visit: (row: TableRow) => unknown, mostLines?: number) => {
    const part = mostLines ? text.split("\n", mostLines).join("\n") : text;
    new RowParser(text, name, spec).parse(part, isWhole && part.length === text.length, (row) => {
      const cells = delimiter === " " ? row.cells.filter(Boolean) : row.cells;
      for (let at = 0; at < cells.length; at++) cells[at] = cells[at].trim();
      while (cells.at(-1) === "") cells.pop();
      // "#tag" is a word where it starts a full row.
      const isComment =
        cells[0]?.[0] === "#" &&
        (cells.length < spec.fewestCells ||
          /^#+ /.test(cells[0]) ||
          (/^#+$/.test(cells[0]) && (delimiter === " " || cells.length === 1)));
      const isFence = /^[-+:=`(]/.test(cells[0] || cells[1] || "") && DECORATION.test(cells.join(""));
      return cells.length === 0 || isComment || isFence || visit({ line: row.line, cells });
    });
  };
  return { name, delimiter, forEachRow };
}

/** A table as people type it, or as programs save it. Of one that is not whole, the last row is left out. */
export function parseTable(text: string, name: string, spec: TableSpec, isWhole = true): Table {
  return new Table(rowsOf(text, name, spec, isWhole), spec);
}
