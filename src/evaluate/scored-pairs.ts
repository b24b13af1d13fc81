import { InputError } from "../errors.js";
import { cellNumber, lineError, readTable, type TableRow } from "../io/tables/table.js";
import { quoted } from "../wording.js";
import type { EvaluateSettings } from "./options.js";

export interface ScoredPair {
  readonly first: string;
  readonly second: string;
  readonly score: number;
  readonly partOfSpeech?: string;
}

const WORD_HEADING = /^(word|term|w|単語)[ _-]?[12ab]?$/i;
const SCORE_HEADING = /sim|score|human|mean|gold|rating|類似/i;

/** The columns that hold numbers in most rows. */
function numericColumns(rows: readonly TableRow[]): number[] {
  const full = rows.filter(({ cells }) => cells.length >= 3 && cells.some((cell) => !Number.isNaN(cellNumber(cell))));
  const columns = [...(full.at(-1)?.cells.keys() ?? [])];
  return columns.filter(
    (column) => full.filter(({ cells }) => !Number.isNaN(cellNumber(cells[column]))).length > full.length / 2,
  );
}

function chooseScoreColumn(path: string, headings: string[], candidates: number[], wanted?: string): number {
  const named = candidates.find((column) =>
    wanted ? headings[column]?.toLowerCase() === wanted.toLowerCase() : SCORE_HEADING.test(headings[column] ?? ""),
  );
  if (named !== undefined) return named;
  // Without a header the convention is word, word, score.
  if (!wanted && (candidates.length === 1 || headings.length === 0)) return candidates[0];
  const choices = headings.length
    ? `one of ${candidates.map((column) => quoted(headings[column] ?? "")).join(", ")}`
    : "a heading";
  throw new InputError(`Cannot tell which column of ${path} holds the scores. Give \`scoreColumn\` ${choices}.`, {
    code: "AMBIGUOUS",
    path,
  });
}

/** Reads a table of two words and a score, with or without a title, a header and other columns. */
export async function readScoredPairs(path: string, settings: EvaluateSettings): Promise<ScoredPair[]> {
  const rows = await readTable(path, 3, settings);
  const numeric = numericColumns(rows);
  const start = rows.findIndex(
    ({ cells }) => cells.length >= 3 && numeric.some((column) => !Number.isNaN(cellNumber(cells[column]))),
  );
  if (start < 0) throw new InputError(`${path} has no rows of two words and a score.`, { code: "EMPTY_INPUT", path });
  const above = rows[start - 1] ?? { line: 0, cells: [] };
  const namesColumns = above.cells.some((cell) => WORD_HEADING.test(cell) || SCORE_HEADING.test(cell));
  const headsSeveralNumbers = numeric.length > 1 && above.cells.length === rows[start].cells.length;
  if (above.cells.length > 1 && !namesColumns && !headsSeveralNumbers) {
    const advice = 'Mend it, or head the columns "word1", "word2" and "score".';
    throw lineError(
      path,
      above.line,
      `${quoted(above.cells.join(" "))} is neither a header nor a scored pair. ${advice}`,
    );
  }
  const headings = above.cells.length >= 3 ? above.cells : [];
  const columns = [...rows[start].cells.keys()];
  const headed = columns.filter((column) => WORD_HEADING.test(headings[column] ?? ""));
  const wordColumns = (headed.length >= 2 ? headed : columns.filter((column) => !numeric.includes(column))).slice(0, 2);
  if (wordColumns.length < 2) wordColumns.splice(0, 2, 0, 1);
  const others = numeric.filter((column) => !wordColumns.includes(column));
  // A number before the words is more likely the row's own.
  const after = others.filter((column) => column > wordColumns[1]);
  const scoreColumn = chooseScoreColumn(path, headings, after.length > 0 ? after : others, settings.scoreColumn);
  const tagColumn = headings.findIndex((heading) => /^pos$/i.test(heading));

  return rows.slice(start).map(({ line, cells }) => {
    const [first, second] = wordColumns.map((column) => cells[column]);
    const score = cellNumber(cells[scoreColumn]);
    if (first && second && Number.isFinite(score)) return { first, second, score, partOfSpeech: cells[tagColumn] };
    throw lineError(path, line, `${quoted(cells.join(" "))} is not two words and a score. Mend or remove that line.`);
  });
}
