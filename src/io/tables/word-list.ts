// Lists and pairs of words, as people type them or save them from a spreadsheet.
import { existsSync } from "node:fs";
import { InputError } from "../../errors.js";
import { parsePrintable, quoted } from "../../wording.js";
import { STANDARD_INPUT, sourceName } from "../bytes/source.js";
import { readWholeText } from "../bytes/text-file.js";
import { readTable, type TableOptions } from "./read-table.js";
import { parseTable } from "./rows.js";
import { isRowNumber } from "./table.js";
import { jsonWords, WORD_LIST, wordColumn } from "./word-column.js";

const LIST_FILE = /\.(txt|csv|tsv)$|^(\.{0,2}|~)\/[^,、]+$/i;
const SOURCE = /^(source|src|from|word ?[1a]|原語)( word)?$/;
const TARGET = /^(target|tgt|trg|to|word ?[2b]|translation|訳語?)( word)?$/;
const LANGUAGE = /^(word|english|japanese|en|ja|英語|日本語)$/;
const PAIR_LIST = {
  roles: {
    source: { heading: SOURCE, telling: SOURCE },
    target: { heading: TARGET, telling: TARGET },
    either: { heading: LANGUAGE, telling: LANGUAGE },
  },
  fewestCells: 2,
};

const commaSeparated = (text: string) =>
  text
    .split(/[,、]/)
    .map((word) => word.trim())
    .filter(Boolean);

function parseWordList(text: string, name: string, { onNotice }: TableOptions): string[] {
  const lines = text.split("\n").filter((line) => line.trim());
  // In a list that `count` printed, # and quotation marks are words like any other.
  if (lines.length > 0 && lines.every((line) => /^[^\t]+\t\d+$/.test(line)))
    return lines.map((line) => parsePrintable(line.split("\t")[0]));
  const table = parseTable(text, name, WORD_LIST);
  const [first, second] = table.sample;
  // A table's rows are all alike, and a program puts no space after its commas.
  const isTyped =
    table.delimiter === "," &&
    (table.sample.some(({ cells }) => cells.length !== first.cells.length) || lines.every((line) => !/,\S/.test(line)));
  const isRunningList = !table.header && table.columns.every(({ kind }) => kind === "text") && (!second || isTyped);
  if (first && isRunningList) {
    const words = table
      .rows()
      .flatMap(({ cells }) => cells.flatMap((cell) => (cell.includes("、") ? commaSeparated(cell) : cell || [])));
    if (words.length > 1 || lines[0].trim().endsWith(",") || words[0].split(/\s+/).length < 3) return words;
    throw table.error(
      first.line,
      `${quoted(words[0])} may be several words. Put each on a line, or commas between them. If it is one, end it with a comma.`,
    );
  }
  const column = wordColumn(table);
  if (!column) return [];
  if (table.columns.length > 1) onNotice?.(table.describe({ words: column }));
  return table.rows().flatMap(({ cells }) => cells[column.index] || []);
}

async function readWordList(path: string, options: TableOptions): Promise<string[]> {
  const name = sourceName(path);
  const text = await readWholeText(path, options);
  const words = jsonWords(text) ?? parseWordList(text, name, options);
  if (words.length > 0) return words;
  throw new InputError(`${name} has no words. Put one on each line.`, { code: "EMPTY_INPUT", path: name });
}

/**
 * The words of an option: a list, a file's path, or words with commas between. A lone item that is spelt like a file's
 * name is a missing file, unless `isWord` knows it, as it may know node.js.
 */
export async function readWords(
  given: string | Iterable<string>,
  options: TableOptions,
  isWord = (_word: string) => false,
): Promise<string[]> {
  if (typeof given !== "string") return [...given];
  const isPath = given === STANDARD_INPUT || existsSync(given) || LIST_FILE.test(given);
  if (isPath || (mayBeFileName(given) && !isWord(given))) return readWordList(given, options);
  return commaSeparated(given);
}

export function mayBeFileName(given: unknown): given is string {
  return typeof given === "string" && !/[,、]/.test(given) && /.[/\\].|.\.[a-z]\w*$/i.test(given) && !existsSync(given);
}

/** The columns that are headed as source and target, or else the first two. */
export async function readWordPairs(path: string, options: TableOptions): Promise<[string, string][]> {
  const table = await readTable(path, PAIR_LIST, options);
  const [headedSource, headedTarget] = [table.headed("source")[0], table.headed("target")[0]];
  const others = [
    ...new Set([
      ...table.headed("either"),
      ...table.columns.filter(({ kind }) => kind === "text"),
      ...table.columns.filter((column) => !isRowNumber(column)),
      ...table.columns,
    ]),
  ].filter((column) => column !== headedSource && column !== headedTarget);
  const [source, target] = [headedSource ?? others.shift(), headedTarget ?? others.shift()];
  if (!source || !target || table.sample.length === 0)
    throw new InputError(`${table.name} has no pairs of words. Put one pair on each line.`, {
      code: "EMPTY_INPUT",
      path: table.name,
    });
  options.onNotice?.(table.describe({ "source words": source, "target words": target }));
  return table.rows().map(({ line, cells }) => {
    const pair: [string, string] = [cells[source.index], cells[target.index]];
    if (pair.every(Boolean)) return pair;
    throw table.error(line, `${quoted(cells.join(" ").trim())} is not a pair of words. Mend or remove that line.`);
  });
}
