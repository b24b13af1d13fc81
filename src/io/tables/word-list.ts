// Lists and pairs of words, as people type them or save them from a spreadsheet.
import { existsSync } from "node:fs";
import { InputError } from "../../errors.js";
import { parsePrintable, quoted } from "../../wording.js";
import { STANDARD_INPUT, sourceName } from "../bytes/source.js";
import type { TextFileOptions } from "../bytes/text-file.js";
import { lineError, readTable, readWholeText, tableRows } from "./table.js";

const LIST_FILE = /\.(txt|csv|tsv)$|^(\.{0,2}|~)\/[^,、]+$/i;
const LIST_HEADING = /^(words?|terms?|tokens?|単語)$/i;
const PAIR_HEADING =
  /^(source|target|src|tgt|trg|from|to|word[ _-]?[12ab]?|translation|english|japanese|en|ja|原語|訳語?)$/i;

/** The first column. Below a header, the column that it heads "word". */
async function readWordList(path: string, options: TextFileOptions): Promise<string[]> {
  const text = await readWholeText(path, options);
  // In a list that `count` printed, # and quotation marks are words like any other.
  const lines = text.split("\n").filter(Boolean);
  if (lines.length > 0 && lines.every((line) => /^[^\t]+\t\d+$/.test(line)))
    return lines.map((line) => parsePrintable(line.split("\t")[0]));
  const rows = tableRows(text, path, 1);
  const header = rows.slice(0, 3).findIndex(({ cells }) => cells.some((cell) => LIST_HEADING.test(cell)));
  // Over a single column, the heading may be one of the words, and costs nothing if it is not.
  const isTable = header >= 0 && rows[header].cells.length > 1;
  const column = isTable ? rows[header].cells.findIndex((cell) => LIST_HEADING.test(cell)) : 0;
  const words = rows.slice(isTable ? header + 1 : 0).flatMap(({ cells }) => cells[column] || []);
  if (words.length === 0)
    throw new InputError(`${sourceName(path)} has no words. Put one on each line.`, {
      code: "EMPTY_INPUT",
      path: sourceName(path),
    });
  return words;
}

/**
 * The words of an option: a list, a file's path, or words with commas between. A lone item that is spelt like a file's
 * name is a missing file, unless `isWord` knows it, as it may know node.js.
 */
export async function readWords(
  given: string | Iterable<string>,
  options: TextFileOptions,
  isWord = (_word: string) => false,
): Promise<string[]> {
  if (typeof given !== "string") return [...given];
  const isPath = given === STANDARD_INPUT || existsSync(given) || LIST_FILE.test(given);
  if (isPath || (mayBeFileName(given) && !isWord(given))) return readWordList(given, options);
  return given
    .split(/[,、]/)
    .map((word) => word.trim())
    .filter(Boolean);
}

export function mayBeFileName(given: unknown): given is string {
  return typeof given === "string" && !/[,、]/.test(given) && /.[/\\].|.\.[a-z]\w*$/i.test(given) && !existsSync(given);
}

/** The first two columns, below any title and header. */
export async function readWordPairs(path: string, options: TextFileOptions): Promise<[string, string][]> {
  const rows = await readTable(path, 2, options);
  const header = rows
    .slice(0, 3)
    .findIndex(({ cells }) => cells.length > 1 && cells.slice(0, 2).every((cell) => PAIR_HEADING.test(cell)));
  const start = header >= 0 ? header + 1 : rows.findIndex(({ cells }) => cells.length > 1);
  if (start < 0 || start === rows.length)
    throw new InputError(`${sourceName(path)} has no pairs of words. Put one pair on each line.`, {
      code: "EMPTY_INPUT",
      path: sourceName(path),
    });
  return rows.slice(start).map(({ line, cells }) => {
    if (cells[0] && cells[1]) return [cells[0], cells[1]];
    throw lineError(path, line, `${quoted(cells.join(" ").trim())} is not a pair of words. Mend or remove that line.`);
  });
}
