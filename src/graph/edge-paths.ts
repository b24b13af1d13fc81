import { lineError } from "../io/tables/table.js";
import { quoted } from "../wording.js";
import type { EdgeList } from "./edge-list.js";

/** A node is named by the last part of its path, or by the whole path where two paths end alike. */
export function readEdgePaths(
  lines: string[],
  path: string,
  edges: EdgeList,
  isKnown: (name: string) => boolean,
): void {
  const nodes = new Map<string, { label: string; parent?: string }>();
  for (const [index, line] of lines.entries()) {
    if (line === "" || /^#+( |$)/.test(line)) continue;
    let parent: string | undefined;
    for (const label of line.split(">").map((part) => part.trim())) {
      if (label === "") throw lineError(path, index + 1, `the path ${quoted(line)} has an empty part.`);
      const whole = parent === undefined ? label : `${parent}>${label}`;
      nodes.set(whole, { label, parent });
      parent = whole;
    }
  }
  const uses = new Map<string, number>();
  for (const { label } of nodes.values()) uses.set(label, (uses.get(label) ?? 0) + 1);
  const nameOf = (whole: string) => {
    const label = nodes.get(whole)?.label ?? whole;
    return uses.get(label) === 1 && !isKnown(whole) ? label : whole;
  };
  for (const [whole, { parent }] of nodes) {
    if (parent === undefined) edges.addNode(nameOf(whole));
    else edges.addEdge(nameOf(whole), nameOf(parent));
  }
}

/** The lines of a list of paths, without what a spreadsheet adds. Nothing if the text is a table. */
export function pathLines(text: string): string[] | undefined {
  const sample = text.split("\n", 200).filter((line) => line.trim() && !line.startsWith("#"));
  const paths = sample.filter((line) => /[^-=]>/.test(line) && !/<|\t\S/.test(line));
  const tableRows = sample.filter((line) => !paths.includes(line) && /\S[\t,;]\S/.test(line));
  if (paths.length <= tableRows.length) return undefined;
  return text.split("\n").map((line) =>
    line
      .replace(/[\s,;]+$/, "")
      .trim()
      .replace(/^"(.*)"$/, (_, inner) => inner.replaceAll('""', '"')),
  );
}
