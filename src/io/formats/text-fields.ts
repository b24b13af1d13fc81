// The fields of a line of vectors in text.
// Only space and tab separate them: U+00A0 and U+3000 are words in published files.

export const NUMBER = /^[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan(?:\(ind\))?|inf(?:inity)?)$/i;

/** A word, which may hold spaces, a tab, and numbers with spaces between them. */
const TAB_ENDS_WORD = /^[^ \t](?:[^\t]*[^ \t])?\t[^ \t]+ [^ \t][^\t]*$/;

/** The fields of a line, and how many at its end are numbers. The first field is always the word, or part of it. */
export function splitLine(line: string): { fields: RegExpExecArray[]; numbers: number } {
  const fields = [...line.matchAll(TAB_ENDS_WORD.test(line) ? /^[^\t]+|[^ \t\r]+/g : /^\t+(?= )|[^ \t\r]+/g)];
  return {
    fields,
    numbers:
      fields.length -
      1 -
      Math.max(
        0,
        fields.findLastIndex(([field]) => !NUMBER.test(field)),
      ),
  };
}

export function countNumbers(line: string): number {
  return splitLine(line).numbers;
}

/** Words may end in numbers, so the count that most lines agree on is taken. */
export function usualNumberCount(lines: string[]): number {
  const counts = lines.map(countNumbers);
  const votes = (count: number) => counts.filter((other) => other === count).length;
  return counts.reduce((best, count) => (votes(count) > votes(best) ? count : best), counts[0] ?? 0);
}
