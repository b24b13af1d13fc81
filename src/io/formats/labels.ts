// The word list beside a file of bare numbers: a word on each line, or the Embedding Projector's table with a header.
import { InputError } from "../../errors.js";
import { counted } from "../../wording.js";
import type { BareFormat } from "../label-paths.js";
import type { ReadContext } from "../reading/context.js";

export const isQuoted = (cell: string) => /^"([^"]|"")+"$/.test(cell);

/** `rows` is how many vectors there are. */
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
  const all = list.text.split("\n");
  const filled = all.filter((line) => /[^ \t]/.test(line));
  const lines = [filled, all.slice(0, all.findLastIndex(Boolean) + 1), all.slice(0, -1)].find(
    ({ length }) => length === rows,
  );
  // Only a table has a header, and above a plain list it could as well be a word too many.
  const isHeaded =
    filled.length === rows + 1 && (filled[0].includes("\t") || /^(word|label|token|term)s?$/i.test(filled[0]));
  const words = lines ?? (isHeaded ? filled.slice(1) : undefined);
  if (!words) {
    throw new InputError(
      `${name} has ${counted(rows, "vector")}, but ${list.name} has ${counted(filled.length, "line")}. It needs one word for each.`,
      { code: "MISMATCH", path: list.name, found: filled.length, expected: rows },
    );
  }
  const cells = words.every((line) => line.includes("\t")) ? words.map((line) => line.split("\t", 1)[0]) : words;
  // A spreadsheet may have quoted them all.
  return cells.every(isQuoted) ? cells.map((cell) => cell.slice(1, -1).replaceAll('""', '"')) : cells;
}

export function* writeLabels(words: readonly string[]): Generator<Uint8Array> {
  for (let start = 0; start < words.length; start += 2 ** 16)
    yield Buffer.from(`${words.slice(start, start + 2 ** 16).join("\n")}\n`);
}
