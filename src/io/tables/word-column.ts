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

/** The words by their numbers, if those are each row once, counted from `first`. */
export function inOrderOf(numbers: readonly number[], words: readonly string[], first: number): string[] | undefined {
  const ordered = Array<string>(words.length);
  for (const [place, number] of numbers.entries()) {
    if (!Number.isInteger(number) || number < first || number >= first + words.length || number - first in ordered)
      return undefined;
    ordered[number - first] = words[place];
  }
  return ordered;
}

/** The words of a JSON array, of an object from words to their rows, or of a Hugging Face tokenizer. */
export function jsonWords(text: string): string[] | undefined {
  if (!/^\s*[[{]\s*"/.test(text)) return undefined;
  let value: unknown;
  try {
    const parsed = JSON.parse(text);
    value = parsed.model?.vocab ?? parsed;
  } catch {
    return undefined;
  }
  if (Array.isArray(value)) return value.map((item) => String(Array.isArray(item) ? item[0] : item));
  const [words, numbers] = [Object.keys(Object(value)), Object.values<number>(Object(value))];
  return inOrderOf(numbers, words, 0) ?? inOrderOf(numbers, words, 1) ?? words;
}
