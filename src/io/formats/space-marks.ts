// Most formats have no field for the geometry. So a hyperbolic embedding writes one of their own parts in a way that
// means the same to every other tool, and that none of them writes. The mark survives copying, renaming and packing.
import type { Metadata } from "../../embedding/metadata.js";

/** 0 for Euclidean vectors, 1 for hyperbolic points that tell is-a by themselves, and 2 for other hyperbolic points. */
export function markOf({ space, objective = "ancestors" }: Metadata): number {
  return space === "euclidean" ? 0 : objective === "ancestors" ? 1 : 2;
}

/** In text, the first number has an exponent of four or five digits: 1.25e-0001. */
export function markedNumber(value: number, mark: number): string {
  const [digits, exponent] = value.toExponential().split("e");
  return `${Object.is(value, -0) ? "-" : ""}${digits}e${exponent[0]}${exponent.slice(1).padStart(3 + mark, "0")}`;
}

export function markInLine(line: string, dim: number): number {
  return (
    /^-?\d(?:\.\d+)?e[-+]\d{3}(\d\d?)$/.exec(
      line
        .trim()
        .split(/[ \t]+/)
        .at(-dim) ?? "",
    )?.[1].length ?? 0
  );
}

/** In word2vec binary, the header's dimension starts with one or two zeros, and its number of rows with none. */
export function markedHeader(rows: number, dim: number, mark: number): string {
  return `${rows} ${"0".repeat(mark)}${dim}`;
}

export function markInHeader(header: string): number {
  return /^[1-9]\d* (00?)[1-9]\d*\s*$/.exec(header)?.[1].length ?? 0;
}

/** In NumPy's header, the padding starts with one or two tabs. */
export const NPY_MARK = "\t";
