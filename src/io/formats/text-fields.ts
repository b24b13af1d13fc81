// The fields of a line of vectors in text.
// Only space and tab separate them: U+00A0 and U+3000 are words in published files.

export const NUMBER = /^[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan(?:\(ind\))?|inf(?:inity)?)$/i;

/** The fields of a line, and how many at its end are numbers. The first field is always the word, or part of it. */
export function splitLine(line: string): { fields: RegExpExecArray[]; numbers: number } {
  const fields = [...line.matchAll(/^\t+(?= )|[^ \t\r]+/g)];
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
