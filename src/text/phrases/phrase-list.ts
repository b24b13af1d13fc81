// A table of phrases, with spaces between the words of each. A plain list of them serves too.
import Papa from "papaparse";
import type { TextFileOptions } from "../../io/bytes/text-file.js";
import { cellNumber, lineError, readTable } from "../../io/tables/table.js";
import { quoted } from "../../wording.js";
import type { Phrase } from "../tokenizer/phrases.js";

/** These get an apostrophe before them: what a spreadsheet takes for a formula, and what we take for a comment or a guard. */
const GUARDED = /^[=+\-@#']/;

export async function readPhrases(path: string, options: TextFileOptions): Promise<Phrase[]> {
  const rows = await readTable(path, 1, options);
  const header = rows.slice(0, 3).findIndex(({ cells }) => cells.some((cell) => /^phrases?$/i.test(cell)));
  const [phraseColumn, passColumn] = [/^phrases?$/i, /^pass$/i].map(
    (name) => rows[header]?.cells.findIndex((cell) => name.test(cell)) ?? -1,
  );
  return rows.slice(header + 1).map(({ line, cells }) => {
    const cell = cells[Math.max(0, phraseColumn)] ?? "";
    const words = (cell[0] === "'" && GUARDED.test(cell.slice(1)) ? cell.slice(1) : cell).split(/[ \u3000]+/);
    const pass = cells[passColumn] ? cellNumber(cells[passColumn]) : 1;
    if (words.length < 2)
      throw lineError(path, line, `${quoted(cell)} is one word. Put a space between the words of a phrase.`);
    if (!(pass >= 1)) throw lineError(path, line, `the pass ${quoted(cells[passColumn])} is not a number from 1 up.`);
    return { words, pass };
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
