// The word list beside a file of bare numbers: a word on each line, perhaps with a header and other columns.
import { InputError } from "../../errors.js";
import { counted } from "../../wording.js";
import type { BareFormat } from "../label-paths.js";
import type { ReadContext } from "../reading/context.js";
import { Table, type TableRow } from "../tables/table.js";
import { inOrderOf, jsonWords, WORD_LIST, wordColumn } from "../tables/word-column.js";

export const isQuoted = (cell: string) => /^"([^"]|"")+"$/.test(cell);
const unquoted = (cell: string) => cell.slice(1, -1).replaceAll('""', '"');

/** A word may hold any character, so only a number before or after it shows a column that is not set off by a tab. */
const NUMBERED = [/^(\d+)([,;])(.+)$/s, /^(.+)([,;])(\d+)$/s, /^(.+)( )(\d+)$/s, /^ *(\d+)( )(.+)$/s];

function columnsOf(
  lines: readonly string[],
  header = "",
): { delimiter: string; split(line: string): string[] } | undefined {
  if (lines.every((line) => line.includes("\t"))) return { delimiter: "\t", split: (line) => line.split("\t") };
  if (/(^|,)"?(word|token|term)s?"?(,|$)/i.test(header) && header.includes(","))
    return { delimiter: ",", split: (line) => line.match(/(?<=^|,)(?:"(?:[^"]|"")*"(?=,|$)|[^,]*)/g) ?? [] };
  const form = lines.length > 1 && NUMBERED.find((each) => lines.every((line) => each.test(line)));
  if (!form) return undefined;
  const delimiter = form.exec(lines[0])?.[2] as string;
  const split = (line: string) => form.exec(line)?.filter((_, group) => group % 2) ?? line.split(delimiter);
  // In "doc 1" and "doc 2", the number is part of the word.
  const wordAt = Number(form.source.endsWith("(.+)$"));
  const words = new Set(lines.map((line) => split(line)[wordAt]));
  return words.size > 0.9 * lines.length ? { delimiter, split } : undefined;
}

/** `rows` is how many vectors there are. That tells whether the list has a header. */
export async function readLabels(
  name: string,
  rows: number,
  context: ReadContext,
  format?: BareFormat,
): Promise<string[]> {
  const list = await context.labels(format);
  if (!list)
    throw new InputError(
      `${name} holds vectors but no words, and no word list lies beside it. Name one with \`labels\`.`,
      { code: "MISSING_FILE", path: name },
    );
  const listed = jsonWords(list.text);
  if (listed?.length === rows) return listed;
  const all = listed ?? list.text.split("\n");
  const filled = all.filter((line) => /[^ \t]/.test(line));
  const exact = [filled, all.slice(0, all.findLastIndex(Boolean) + 1), all.at(-1) ? all : all.slice(0, -1)].find(
    ({ length }) => length === rows,
  );
  const lines = exact ?? filled.slice(1);
  const layout = columnsOf(lines, exact ? "" : filled[0]);
  // Above a plain list, a line that is no heading could as well be a word too many.
  const isHeaded = lines.length === rows && (layout || /^"?(word|label|token|term|name|key)s?"?$/i.test(filled[0]));
  if (!exact && !isHeaded) {
    throw new InputError(
      `${name} has ${counted(rows, "vector")}, but ${list.name} has ${counted(filled.length, listed ? "word" : "line")}. It needs one word for each.`,
      { code: "MISMATCH", path: list.name, found: filled.length, expected: rows },
    );
  }
  // A spreadsheet may have quoted them all.
  if (!layout) return lines.every(isQuoted) ? lines.map(unquoted) : lines;

  const forEachRow = (visit: (row: TableRow) => unknown, most?: number) => {
    for (const [index, line] of (exact ?? filled).slice(0, most).entries())
      visit({ line: index + 1, cells: layout.split(line) });
  };
  const table = new Table(
    { name: list.name, delimiter: layout.delimiter, forEachRow },
    { ...WORD_LIST, header: exact ? "no" : "first" },
  );
  const column = wordColumn(table);
  context.onNotice?.(table.describe({ words: column }));
  const words = lines.map((line) => layout.split(line)[column?.index ?? 0] ?? "");
  const isCsv = layout.delimiter === "," || layout.delimiter === ";" || words.every(isQuoted);
  const plain = isCsv ? words.map((word) => (isQuoted(word) ? unquoted(word) : word)) : words;
  // A dumped dictionary gives each word its row, in any order.
  for (const { index, heading } of table.columns.filter((other) => other.kind === "integer" && other !== column)) {
    const numbers = lines.map((line) => Number(layout.split(line)[index]));
    const ordered =
      inOrderOf(numbers, plain, 0) ??
      (/^(id|index|idx|row)$/i.test(heading) ? inOrderOf(numbers, plain, 1) : undefined);
    if (ordered && !(index === 0 && heading === "" && table.columns.length > 2)) return ordered;
  }
  return plain;
}

/** Words that would all be read as having a count are quoted. */
export function* writeLabels(words: readonly string[]): Generator<Uint8Array> {
  const lines = columnsOf(words) ? words.map((word) => `"${word.replaceAll('"', '""')}"`) : words;
  for (let start = 0; start < lines.length; start += 2 ** 16)
    yield Buffer.from(`${lines.slice(start, start + 2 ** 16).join("\n")}\n`);
}
