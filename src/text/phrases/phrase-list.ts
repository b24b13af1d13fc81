// A table of phrases, with spaces between the words of each. A plain list of them serves too.
import Papa from "papaparse";
import { readTable, type TableOptions } from "../../io/tables/read-table.js";
import { cellNumber } from "../../io/tables/table.js";
import { quoted } from "../../wording.js";
import { JOINER, type Phrase } from "../tokenizer/phrases.js";

/** These get an apostrophe before them: what a spreadsheet takes for a formula, and what we take for a comment or a guard. */
const GUARDED = /^[=+\-@#']/;

const COUNT = /(?<=\S \S+) \d+$/;
const PHRASE = /^phrases?$/;
const PHRASE_LIST = {
  roles: { phrase: { heading: PHRASE, telling: PHRASE }, pass: { heading: /^pass$/ } },
  fewestCells: 1,
  headsLoneColumn: true,
  hasSpaces: true,
};

export async function readPhrases(path: string, options: TableOptions): Promise<Phrase[]> {
  const table = await readTable(path, PHRASE_LIST, options);
  const column = table.headed("phrase")[0] ?? table.columns.find(({ kind }) => kind === "text") ?? table.columns[0];
  const passColumn = table.headed("pass")[0]?.index;
  if (table.columns.length > 1) options.onNotice?.(table.describe({ phrases: column }));
  const hasCounts = table.sample.length > 1 && column.sample.every((cell) => COUNT.test(cell));
  return table.rows().map(({ line, cells }) => {
    const cell = cells[column.index] ?? "";
    const text =
      cell[0] === "'" && GUARDED.test(cell.slice(1)) ? cell.slice(1) : hasCounts ? cell.replace(COUNT, "") : cell;
    const words = text.split(/[ \u3000]/.test(text) ? /[ \u3000]+/ : JOINER);
    const pass = cells[passColumn] ? cellNumber(cells[passColumn]) : 1;
    if (words.length < 2)
      throw table.error(line, `${quoted(cell)} is one word. Put a space between the words of a phrase.`);
    if (!(pass >= 1)) throw table.error(line, `the pass ${quoted(cells[passColumn])} is not a number from 1 up.`);
    return passColumn === undefined ? { words } : { words, pass };
  });
}

export function writePhrases(phrases: readonly (Phrase & { score: number; count: number })[]): string {
  const data = phrases.map(({ words, score, count, pass }) => [
    words.join(" "),
    Number(score.toPrecision(6)),
    count,
    pass,
  ]);
  const table = { fields: ["phrase", "score", "count", "pass"], data };
  return `${Papa.unparse(table, { delimiter: "\t", newline: "\n", escapeFormulae: GUARDED })}\n`;
}
