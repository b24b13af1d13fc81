import type { Neighbor } from "../embedding/embedding.js";
import { OPTION_IN_MESSAGE } from "../errors.js";
import type { GraphScore } from "../graph/distance-scores.js";
import type { RankScore } from "../graph/ranking.js";
import { isStreamClaimed } from "../io/bytes/claims.js";
import { STANDARD_OUTPUT, writeToDescriptor } from "../io/bytes/descriptor.js";
import { flagName } from "../options.js";
import { counted, printable, withoutControls } from "../wording.js";

/** The flags that say how a command prints. */
export interface CommonFlags {
  json?: boolean;
  quiet?: boolean;
  csv?: boolean;
}

/** All text for people goes through here or `printMessage`, so that no word or name can steer the terminal. */
export function print(text: string): Promise<void> {
  return writeToDescriptor(STANDARD_OUTPUT, `${withoutControls(text)}\n`);
}

/** A message of the library, with its options as flags. */
export function withFlags(message: string): string {
  return message.replace(OPTION_IN_MESSAGE, (whole, name?: string, value?: string) => {
    if (!name) return whole;
    if (value === "false") return flagName(name).replace("--", "--no-");
    return value === undefined ? flagName(name) : `${flagName(name)} ${value.replace(/^"(.*)"$/, "$1")}`;
  });
}

export function printMessage(message: string): void {
  console.error(withoutControls(withFlags(message)));
}

export function printJsonLines(values: readonly unknown[]): Promise<void> {
  const lines = values.map((value) => JSON.stringify(value)).join("\n");
  // JSON.stringify leaves the control characters from U+007F up as they are.
  return print(lines.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`));
}

export function printJson(value: unknown): Promise<void> {
  return printJsonLines([value]);
}

/** Prints a result for people, or as JSON. It keeps out of a file that is written to standard output. */
export function printResult(result: unknown, flags: CommonFlags, describe: () => string): void {
  if (flags.json) printJson(result);
  else if (isStreamClaimed(STANDARD_OUTPUT)) printMessage(describe());
  else print(describe());
}

export function noticePrinter({ quiet }: CommonFlags): (message: string) => void {
  return quiet ? () => {} : printMessage;
}

/** The score comes first, so that columns line up in any script. */
export function neighborLines(neighbors: readonly Neighbor[]): string {
  return neighbors
    .map(({ word, score, added }) => `${score.toFixed(4).padStart(8)}  ${printable(word)}${added ? "  (added)" : ""}`)
    .join("\n");
}

export function neighborBlock({ word, neighbors }: { word: string; neighbors: readonly Neighbor[] }): string {
  return `${printable(word)}\n${neighborLines(neighbors) || "  none"}`;
}

/** A word that a spreadsheet would take for a formula gets an apostrophe before it. */
export async function printCsv(rows: readonly object[]): Promise<void> {
  const { unparse } = (await import("papaparse")).default;
  await print(unparse([...rows], { escapeFormulae: /^\s*[=+\-@\t\r]/, newline: "\n" }));
}

export function percent(share: number, digits = 1): string {
  return `${(100 * share).toFixed(digits)}%`;
}

export function rankLine(name: string, { meanRank, map, edges, nodes, sampled }: RankScore): string {
  const basis = `${counted(edges, "edge")} of ${sampled ? "a random " : ""}${counted(nodes, "node")}`;
  return `${name}: mean rank ${meanRank.toFixed(3)}, MAP ${map.toFixed(4)}, over ${basis}.`;
}

export function graphLines(name: string, score: GraphScore): string {
  const { of, linkMap, tenNearest, correlation, distortion } = score;
  const measures = [
    ...(of === "links" ? [] : [`MAP of direct links ${linkMap.toFixed(3)}`]),
    `ten nearest right ${tenNearest.toFixed(3)}`,
    `rank correlation with path length ${correlation?.toFixed(3) ?? "-"}`,
    `mean distortion ${distortion.toFixed(3)}`,
  ];
  return `${rankLine(`${name} of ${of === "links" ? "direct links" : of}`, score)}\nDistances: ${measures.join(", ")}.`;
}

/** Rows with the first column set to the left and the others to the right. */
export function columns(rows: readonly (readonly string[])[]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number) => (column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column)));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
