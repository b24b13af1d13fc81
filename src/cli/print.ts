import type { Neighbor } from "../embedding/embedding.js";
import type { RankScore } from "../graph/ranking.js";
import { counted } from "../wording.js";

/** The flags that say how a command prints. */
export interface CommonFlags {
  json?: boolean;
  quiet?: boolean;
  csv?: boolean;
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value));
}

/** Prints a result for people, or as JSON. */
export function printResult(result: unknown, flags: CommonFlags, describe: () => string): void {
  if (flags.json) printJson(result);
  else console.log(describe());
}

export function noticePrinter({ quiet }: CommonFlags): (message: string) => void {
  return quiet ? () => {} : (message) => console.error(message);
}

/** A word from a file must not steer the terminal or break a line. */
export function printable(word: string): string {
  return word.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** The score comes first, so that columns line up in any script. */
export function neighborLines(neighbors: readonly Neighbor[]): string {
  return neighbors.map(({ word, score }) => `${score.toFixed(4).padStart(8)}  ${printable(word)}`).join("\n");
}

export function neighborBlock({ word, neighbors }: { word: string; neighbors: readonly Neighbor[] }): string {
  return `${printable(word)}\n${neighborLines(neighbors) || "  none"}`;
}

/** A word that a spreadsheet would take for a formula gets an apostrophe before it. */
export async function printCsv(rows: readonly object[]): Promise<void> {
  const { unparse } = (await import("papaparse")).default;
  console.log(unparse([...rows], { escapeFormulae: /^\s*[=+\-@\t\r]/, newline: "\n" }));
}

export function percent(share: number, digits = 1): string {
  return `${(100 * share).toFixed(digits)}%`;
}

export function rankLine(name: string, { meanRank, map, edges, nodes, sampled }: RankScore): string {
  const basis = `${counted(edges, "edge")} of ${sampled ? "a random " : ""}${counted(nodes, "node")}`;
  return `${name}: mean rank ${meanRank.toFixed(3)}, MAP ${map.toFixed(4)}, over ${basis}.`;
}

/** Rows with the first column set to the left and the others to the right. */
export function columns(rows: readonly (readonly string[])[]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number) => (column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column)));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
