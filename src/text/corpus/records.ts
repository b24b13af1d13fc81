// Documents that are records: JSON, the rows of CSV or TSV, or WikiExtractor's <doc> blocks.
import { InputError, malformed } from "../../errors.js";
import { parseTable, RowParser } from "../../io/tables/rows.js";
import type { Column, TableSpec } from "../../io/tables/table.js";
import { counted, grouped, quoted } from "../../wording.js";
import type { SourceSettings } from "../options.js";
import { countLineEnds, withLineFeeds } from "../tokenizer/normalize.js";

const MAX_RECORD_LENGTH = 2 ** 26;
/** Enough to show a table's header and its usual row. */
const OPENING_LINES = 50;
const DEFAULT_FIELD = "text";
const ID_FIELD = "id";
const ESCAPES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };

interface TextRecord {
  text: string;
  label?: string;
  id?: string;
}

/** Adds the whole records at the start of a text, which starts at `line`, to `records`. Returns the rest. */
type RecordParser = (text: string, line: number, isLast: boolean, records: TextRecord[]) => string;

/** WikiExtractor escapes its text for HTML, along with the links and style tags that it leaves in. */
function unescapeWiki(text: string): string {
  return text
    .replace(/&lt;(?:\/?a|templatestyles)\b[^\n]{0,500}?&gt;/g, "")
    .replace(/&(amp|lt|gt|quot);/g, (_, name) => ESCAPES[name]);
}

function jsonRecord(
  value: unknown,
  fail: (cause: string) => Error,
  { textField = DEFAULT_FIELD, labelField }: SourceSettings,
): TextRecord {
  const record: Record<string, unknown> = Object(value);
  const keyOf = (wanted: string) =>
    Object.hasOwn(record, wanted)
      ? wanted
      : Object.keys(record).find((key) => key.trim().toLowerCase() === wanted.trim().toLowerCase());
  const field = (wanted: string, option: string) => {
    const name = keyOf(wanted);
    if (name === undefined)
      throw fail(
        `there is no field ${quoted(wanted)}, only ${Object.keys(record).slice(0, 12).map(quoted).join(", ")}. Name one with ${option}.`,
      );
    if (record[name] instanceof Object) throw fail(`the field ${quoted(name)} holds a list or an object, not text.`);
    return String(record[name] ?? "");
  };
  const text = withLineFeeds(field(textField, "`textField`"));
  const id = record[keyOf(ID_FIELD) ?? ID_FIELD];
  return {
    id: typeof id === "string" || typeof id === "number" ? String(id) : undefined,
    text: "revid" in record && "url" in record ? unescapeWiki(text) : text,
    label: labelField && field(labelField, "`labelField`"),
  };
}

function jsonLinesParser(path: string, settings: SourceSettings): RecordParser {
  return (text, firstLine, isLast, records) => {
    const used = isLast ? text.length : text.lastIndexOf("\n") + 1;
    for (const [index, json] of text.slice(0, used).split("\n").entries()) {
      if (!json.trim()) continue;
      const fail = (cause: string) => malformed({ path, line: firstLine + index }, cause);
      let value: unknown;
      try {
        value = JSON.parse(json);
      } catch {
        throw fail(`${quoted(json)} is not valid JSON. Each line must be one object.`);
      }
      records.push(jsonRecord(value, fail, settings));
    }
    return text.slice(used);
  };
}

/** An array of objects is parsed whole. */
function jsonArrayParser(path: string, settings: SourceSettings): RecordParser {
  return (text, line, isLast, records) => {
    if (!isLast) return text;
    let values: unknown[];
    try {
      values = JSON.parse(text);
    } catch (error) {
      throw malformed({ path, line }, `the array that starts here is not valid JSON: ${(error as Error).message}`);
    }
    for (const [index, value] of values.entries())
      records.push(jsonRecord(value, (cause) => malformed({ path, row: index + 1 }, cause), settings));
    return "";
  };
}

function wikiParser(path: string): RecordParser {
  return (text, line, isLast, records) => {
    const block = /\s*<doc id="([^"]*)".*\n([\s\S]*?)^<\/doc>/my;
    let used = 0;
    for (let found = block.exec(text); found; found = block.exec(text)) {
      records.push({
        id: found[1],
        text: unescapeWiki(found[2].trimEnd()),
      });
      used = block.lastIndex;
    }
    const rest = text.slice(used).trimStart();
    if (isLast ? rest : rest.length > 8 && !rest.startsWith("<doc "))
      throw malformed(
        { path, line: line + countLineEnds(text) - countLineEnds(rest) },
        "this is no whole <doc> … </doc> of WikiExtractor's. The file may be cut short.",
      );
    return text.slice(used);
  };
}

function tableParser(path: string, { textField = DEFAULT_FIELD, labelField, onTable }: RecordSettings): RecordParser {
  const spec: TableSpec = {
    roles: {
      text: { option: "textField", given: textField },
      label: { option: "labelField", given: labelField },
      id: { heading: /^(doc(ument)? )?id$/ },
    },
    fewestCells: 1,
    headsLoneColumn: true,
    hasSpaces: true,
    hasProse: true,
  };
  let read: ((text: string, isLast: boolean, records: TextRecord[]) => string) | undefined;
  const open = (opening: string, firstLine: number, isWhole: boolean) => {
    const table = parseTable("\n".repeat(firstLine - 1) + opening, path, spec, isWhole);
    const [[text], [label], [id]]: (Column | undefined)[][] = ["text", "label", "id"].map((role) => table.headed(role));
    onTable?.(table.describe({ text, labels: label, ids: id }), table.header?.cells.join() ?? "");
    const parser = new RowParser(opening, path, spec, firstLine);
    const { header } = table;
    const [textAt, labelAt] = [text?.index ?? 0, label?.index ?? -1];
    let width = header?.cells.length;
    return (more: string, isLast: boolean, records: TextRecord[]) =>
      parser.parse(more, isLast, ({ line, cells }) => {
        const filled = cells.findLastIndex((cell) => cell.trim()) + 1;
        if (
          filled === 0 ||
          line <= (header?.line ?? 0) ||
          (header && cells[textAt] === header.cells[textAt] && cells[0] === header.cells[0])
        )
          return;
        width ??= cells.length;
        if (filled > width || cells.length <= Math.max(textAt, labelAt))
          throw table.error(
            line,
            `the row has ${counted(cells.length, "cell")} in place of ${Math.max(width, textAt + 1)}. Quote text that holds the separator.`,
          );
        records.push({ text: cells[textAt], label: cells[labelAt]?.trim(), id: cells[id?.index ?? -1]?.trim() });
      });
  };
  return (text, line, isLast, records) => {
    if (!read && !isLast && countLineEnds(text) < OPENING_LINES) return text;
    read ??= open(text, line, isLast);
    return read(text, isLast, records);
  };
}

export type RecordSettings = SourceSettings & { onTable?: (description: string, layout: string) => void };

function parserFor(opening: string, path: string, settings: RecordSettings): RecordParser {
  if (/^\s*<doc id="/.test(opening)) return wikiParser(path);
  if (/^\s*\[\s*\{/.test(opening)) return jsonArrayParser(path, settings);
  return (/^\s*\{/.test(opening) || /\.(nd)?jsonl?\b/i.test(path) ? jsonLinesParser : tableParser)(path, settings);
}

/** The documents of a file of records, a batch at a time. `path` is what messages call it. */
export async function* readRecords(
  pieces: AsyncIterable<string>,
  path: string,
  settings: RecordSettings,
): AsyncGenerator<TextRecord[]> {
  let parser: RecordParser | undefined;
  let pending = "";
  let line = 1 + settings.skipLines;
  let retryAt = 0;
  const take = (isLast: boolean) => {
    const records: TextRecord[] = [];
    if (!pending.trim()) return records;
    parser ??= parserFor(pending, path, settings);
    const rest = parser(pending, line, isLast, records);
    line += countLineEnds(pending.slice(0, pending.length - rest.length));
    pending = rest;
    // Waiting until an unfinished record has doubled keeps the time linear.
    retryAt = 2 * pending.length;
    return records;
  };
  for await (const piece of pieces) {
    pending += piece;
    if (pending.length >= retryAt) yield take(false);
    if (retryAt > 2 * MAX_RECORD_LENGTH) {
      throw new InputError(
        `${path}, line ${grouped(line)}: a record or a JSON array is over the limit of ${grouped(MAX_RECORD_LENGTH)} characters. A quotation mark may not be closed; for an array, write JSON Lines.`,
        { code: "OVER_LIMIT", path, line, limit: MAX_RECORD_LENGTH },
      );
    }
  }
  yield take(true);
}
