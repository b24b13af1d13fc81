import Papa from "papaparse";
import { InputError, malformed } from "../../errors.js";
import { grouped } from "../../wording.js";
import { sourceName } from "../bytes/source.js";
import { readText, type TextFileOptions } from "../bytes/text-file.js";

/** In order of preference: cells of a semicolon table may hold commas, and cells of any table may hold spaces. */
const DELIMITERS = ["\t", ";", ",", "|", " "];
const SAMPLE_LINES = 200;
/** Well under the longest string that the engine can hold. */
const MAX_LENGTH = 2 ** 28;

export interface TableRow {
  readonly line: number;
  /** Trimmed, and without empty cells at the end. */
  readonly cells: string[];
}

/** An error that names a line of a file. */
export function lineError(path: string, line: number, cause: string): InputError {
  return malformed({ path: sourceName(path), line }, cause);
}

/** A whole text file, with every line end as a line feed and no-break spaces as plain ones. */
export async function readWholeText(path: string, options: TextFileOptions): Promise<string> {
  let text = "";
  for await (const piece of readText(path, options)) {
    text += piece;
    if (text.length > MAX_LENGTH)
      throw new InputError(`${sourceName(path)} is over the limit of ${grouped(MAX_LENGTH)} characters for a table.`, {
        code: "OVER_LIMIT",
        path: sourceName(path),
        limit: MAX_LENGTH,
      });
  }
  return text.replaceAll("\u00a0", " ");
}

/** The delimiter that splits most lines into `columns` cells or more. A title or a comment cannot sway it. */
function findDelimiter(text: string, columns: number): string {
  const lines = text.split("\n", SAMPLE_LINES).filter((line) => !line.startsWith("#"));
  // A plain list may hold commas and spaces in its words, so it takes most lines to make a table of it.
  const fewest = columns === 1 ? 0.7 * lines.filter((line) => line.trim()).length : 0;
  const fits = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(lines.join("\n"), { delimiter, newline: "\n" });
    const isFull = (cells: string[]) => cells.filter((cell) => cell.trim()).length >= columns;
    const isSplit = (cells: string[]) => cells.length > 1 && (delimiter !== " " || /^\d+$/.test(cells[1]));
    return data.filter(columns === 1 ? isSplit : isFull).length;
  });
  return DELIMITERS[fits.findIndex((count) => count > fewest && count >= Math.max(...fits) / 2)] ?? "\t";
}

/** Visits the rows of a table as people type or save it, leaving out empty rows and `# comments`, until `visit` returns false. */
export function forEachRow(text: string, path: string, columns: number, visit: (row: TableRow) => unknown): void {
  const delimiter = findDelimiter(text, columns);
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data, errors }, parser) {
      if (errors.length > 0)
        throw lineError(path, line, 'a quotation mark is not closed. Write one that is part of a word as "".');
      const trimmed = data.map((cell) => cell.trim());
      const cells = delimiter === " " ? trimmed.filter(Boolean) : trimmed.slice(0, trimmed.findLastIndex(Boolean) + 1);
      // "#tag" is a word where it starts a full row.
      const isComment = cells[0]?.startsWith("#") && (cells.length < columns || /^#+( |$)/.test(cells[0]));
      if (cells.length > 0 && !isComment && visit({ line, cells }) === false) parser.abort();
      line++;
      for (const cell of data) if (cell.includes("\n")) line += cell.split("\n").length - 1;
    },
  });
}

/** Reads a small table whose rows have `columns` cells or more. Columns that are empty throughout are left out. */
export async function readTable(path: string, columns: number, options: TextFileOptions): Promise<TableRow[]> {
  return tableRows(await readWholeText(path, options), path, columns);
}

export function tableRows(text: string, path: string, columns: number): TableRow[] {
  const rows: TableRow[] = [];
  // In a list of words, a quotation mark that opens no cell is a word, or part of one.
  const quoteStrays = (line: string) =>
    /^"([^"]|"")*"([\t,;|]|$)/.test(line) ? line : `"${line.replaceAll('"', '""')}"`;
  forEachRow(columns === 1 ? text.replace(/^"[^\t\n]*/gm, quoteStrays) : text, path, columns, (row) => rows.push(row));
  const used = new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, column) => (cell ? [column] : []))));
  return rows.map(({ line, cells }) => ({ line, cells: cells.filter((_, column) => used.has(column)) }));
}

/** The number in a cell, with a point or a comma before its fraction. NaN if it holds none. */
export function cellNumber(cell = ""): number {
  const plain = cell.normalize("NFKC").replace(",", ".").replace("−", "-");
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}
