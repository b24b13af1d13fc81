import { type Column, distinctCount, isRowNumber, type Table, type TableSpec } from "./table.js";

const WORD = /^(words?|terms?|tokens?|vocab(ulary)?|単語)$/;

/** For a list of words that may have other columns, such as counts, row numbers and classes. */
export const WORD_LIST: TableSpec = { roles: { word: { heading: WORD, telling: WORD } }, fewestCells: 1 };

/** The column that is headed as words, or else the first of text that hardly repeats. */
export function wordColumn(table: Table): Column | undefined {
  const texts = table.columns.filter(({ kind }) => kind === "text");
  const most = Math.max(...texts.map(distinctCount));
  const [first, second] = table.columns;
  // Words may be numbers too, such as the ids of a graph's nodes.
  const isKey = first?.kind === "integer" && !isRowNumber(first) && distinctCount(first) > 2 * most;
  return (
    table.headed("word")[0] ??
    (isKey ? first : texts.find((column) => distinctCount(column) >= 0.8 * most)) ??
    (second && isRowNumber(first) ? second : first)
  );
}
