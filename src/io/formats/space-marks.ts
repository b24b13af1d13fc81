// Most formats have no field for the geometry. So a hyperbolic embedding writes one of their own parts in a way that
// means the same to every other tool, and that none of them writes. The mark survives copying, renaming and packing.

/** In text, the first number has an exponent of four digits: 1.25e-0001. */
export function markedNumber(value: number): string {
  const [digits, exponent] = value.toExponential().split("e");
  return `${Object.is(value, -0) ? "-" : ""}${digits}e${exponent[0]}${exponent.slice(1).padStart(4, "0")}`;
}

export function hasMarkedNumber(line: string, dim: number): boolean {
  return /^-?\d(\.\d+)?e[-+]\d{4}$/.test(
    line
      .trim()
      .split(/[ \t]+/)
      .at(-dim) ?? "",
  );
}

/** In word2vec binary, the header's dimension starts with a zero, and its number of rows does not. */
export function markedHeader(rows: number, dim: number): string {
  return `${rows} 0${dim}`;
}

export function isMarkedHeader(header: string): boolean {
  return /^[1-9]\d* 0[1-9]\d*\s*$/.test(header);
}

/** In NumPy's header, the padding starts with a tab. */
export const NPY_MARK = "\t";
