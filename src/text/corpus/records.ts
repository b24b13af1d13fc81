// Documents that are the rows of JSON Lines, CSV or TSV.

import Papa from "papaparse";
import { InputError } from "../../errors.js";
import { sourceName } from "../../io/bytes/source.js";
import { countLineEnds } from "../../io/bytes/text-file.js";
import { lineError } from "../../io/tables/table.js";
import { counted, grouped, quoted } from "../../wording.js";
import type { SourceSettings } from "../options.js";
import { withLineFeeds } from "../tokenizer/normalize.js";

const MAX_RECORD_LENGTH = 2 ** 26;
/** A header stands within this many lines of the top. */
const HEADER_LINES = 10;
const DEFAULT_FIELD = "text";
const ID_FIELD = "id";

interface TextRecord {
  text: string;
  label?: string;
  id?: string;
}

/** Takes the whole records from the start of a text, and returns them with the length that they took. */
type RecordParser = (text: string, line: number, isLast: boolean) => { records: TextRecord[]; used: number };

const sameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

function missingField(path: string, line: number, field: string, option: string, names: readonly string[]): InputError {
  return lineError(
    path,
    line,
    `there is no field ${quoted(field)}, only ${names.slice(0, 12).map(quoted).join(", ")}. Name one with ${option}.`,
  );
}

function jsonParser(path: string, { textField = DEFAULT_FIELD, labelField }: SourceSettings): RecordParser {
  const readRecord = (json: string, line: number): TextRecord => {
    let record: Record<string, unknown>;
    try {
      record = Object(JSON.parse(json));
    } catch {
      throw lineError(path, line, `${quoted(json)} is not valid JSON. Each line must be one object.`);
    }
    const field = (wanted: string, option: string) => {
      const name = Object.hasOwn(record, wanted) ? wanted : Object.keys(record).find((key) => sameName(key, wanted));
      if (name === undefined) throw missingField(path, line, wanted, option, Object.keys(record));
      if (record[name] instanceof Object)
        throw lineError(path, line, `the field ${quoted(name)} holds a list or an object, not text.`);
      return String(record[name] ?? "");
    };
    const id = record[Object.keys(record).find((key) => sameName(key, ID_FIELD)) ?? ID_FIELD];
    return {
      id: typeof id === "string" || typeof id === "number" ? String(id) : undefined,
      text: withLineFeeds(field(textField, "`textField`")),
      label: labelField && field(labelField, "`labelField`"),
    };
  };
  return (text, line, isLast) => {
    const used = isLast ? text.length : text.lastIndexOf("\n") + 1;
    return {
      records: text
        .slice(0, used)
        .split("\n")
        .flatMap((json, index) => (json.trim() ? [readRecord(json, line + index)] : [])),
      used,
    };
  };
}

/** Finds the delimiter and the header: the widest row near the top that names the field. A number needs no header. */
function findHeader(text: string, path: string, firstLine: number, field: string) {
  const lines = text.split("\n", HEADER_LINES);
  const isNumber = /^[1-9]\d*$/.test(field);
  const rows = ["\t", ",", ";", "|"]
    .flatMap((delimiter) =>
      lines.map((line, index) => ({
        delimiter,
        index,
        cells: Papa.parse<string[]>(line, { delimiter }).data[0] ?? [],
      })),
    )
    .sort((a, b) => b.cells.length - a.cells.length);
  const header = rows.find(({ cells }) => cells.some((cell) => sameName(cell, field)));
  if (header) return { delimiter: header.delimiter, headings: header.cells, linesAbove: header.index + 1 };
  const widest =
    rows.find(({ delimiter, cells }) => delimiter === "\t" && cells.length > 1) ??
    rows.find(({ index }) => index === 0) ??
    rows[0];
  if (!isNumber) throw missingField(path, firstLine + widest.index, field, "`textField`", widest.cells);
  return { delimiter: widest.delimiter, headings: undefined, linesAbove: 0 };
}

function tableParser(path: string, { textField = DEFAULT_FIELD, labelField }: SourceSettings): RecordParser {
  let layout: ReturnType<typeof findHeader> | undefined;
  let ignoresQuotes = false;
  let width: number | undefined;
  return (whole, firstLine, isLast) => {
    let [line, start] = [firstLine, 0];
    if (!layout) {
      if (!isLast && countLineEnds(whole) < HEADER_LINES) return { records: [], used: 0 };
      layout = findHeader(whole, path, line, textField);
      for (let left = layout.linesAbove; left > 0; left--, line++)
        start = whole.indexOf("\n", start) + 1 || whole.length;
    }
    const { delimiter, headings = [] } = layout;
    const columnOf = (field: string, option: string) => {
      const column = headings.findIndex((heading) => sameName(heading, field));
      if (column < 0 && !/^[1-9]\d*$/.test(field)) throw missingField(path, line - 1, field, option, headings);
      return column < 0 ? Number(field) - 1 : column;
    };
    const [textColumn, labelColumn] = [
      columnOf(textField, "`textField`"),
      labelField ? columnOf(labelField, "`labelField`") : -1,
    ];
    const idColumn = headings.findIndex((heading) => sameName(heading, ID_FIELD));
    const text = whole.slice(start, isLast ? undefined : whole.lastIndexOf("\n") + 1);
    const parse = (): Papa.ParseResult<string[]> =>
      new Papa.Parser({ delimiter, newline: "\n", fastMode: ignoresQuotes || undefined }).parse(text, 0, !isLast);
    let parsed = parse();
    // Most TSV knows no quoting, and then a text may well begin with a quotation mark.
    if (parsed.errors.length > 0 && delimiter === "\t") {
      ignoresQuotes = true;
      parsed = parse();
    }
    const records: TextRecord[] = [];
    for (const [index, cells] of parsed.data.entries()) {
      if (parsed.errors[0]?.row === index) break;
      const filled = cells.findLastIndex((cell) => cell.trim()) + 1;
      if (filled > 0) {
        width ??= headings.length || cells.length;
        if (filled > width || cells.length <= Math.max(textColumn, labelColumn)) {
          throw lineError(
            path,
            line,
            `the row has ${counted(cells.length, "cell")} in place of ${Math.max(width, textColumn + 1)}. Quote text that holds the separator.`,
          );
        }
        records.push({ text: cells[textColumn], label: cells[labelColumn]?.trim(), id: cells[idColumn]?.trim() });
      }
      line += cells.reduce((lines, cell) => lines + countLineEnds(cell), 1);
    }
    if (parsed.errors.length > 0)
      throw lineError(path, line, 'a quotation mark is out of place. Write one inside a text as "".');
    return { records, used: isLast ? whole.length : start + parsed.meta.cursor };
  };
}

/** The documents of a file whose lines are JSON objects or table rows, a batch at a time. */
export async function* readRecords(
  pieces: AsyncIterable<string>,
  path: string,
  settings: SourceSettings,
): AsyncGenerator<TextRecord[]> {
  let parser: RecordParser | undefined;
  let pending = "";
  let line = 1 + settings.skipLines;
  let retryAt = 0;
  const take = (isLast: boolean) => {
    if (!pending.trim()) return [];
    parser ??= (/^\s*\{/.test(pending) || /\.(nd)?jsonl?\b/i.test(path) ? jsonParser : tableParser)(path, settings);
    const { records, used } = parser(pending, line, isLast);
    line += countLineEnds(pending.slice(0, used));
    pending = pending.slice(used);
    // Waiting until an unfinished record has doubled keeps the time linear.
    retryAt = 2 * pending.length;
    return records;
  };
  for await (const piece of pieces) {
    pending += piece;
    if (pending.length >= retryAt) yield take(false);
    if (retryAt > 2 * MAX_RECORD_LENGTH) {
      throw new InputError(
        `${sourceName(path)}, line ${grouped(line)}: a record is over the limit of ${grouped(MAX_RECORD_LENGTH)} characters. A quotation mark may not be closed.`,
        { code: "OVER_LIMIT", path: sourceName(path), line, limit: MAX_RECORD_LENGTH },
      );
    }
  }
  yield take(true);
}
