import type { Command } from "commander";
import type { Comparison } from "../../align/compare.js";
import { type CompareOptions, compareOptions } from "../../align/options.js";
import type { Neighbor } from "../../embedding/embedding.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { grouped, printable } from "../../wording.js";
import { CSV_FLAG, defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { columns, printCsv, printResult } from "../print.js";

const listed = (neighbors: readonly Neighbor[]) =>
  neighbors
    .slice(0, 6)
    .map(({ word }) => word)
    .join(" ");

function describe({ shared, alignedCosine, neighborOverlap, cka, changed }: Comparison): string {
  const overall = columns([
    ["Shared words", grouped(shared)],
    ["Aligned cosine", alignedCosine.toFixed(3)],
    ["Neighbour overlap", neighborOverlap.toFixed(3)],
    ["Linear CKA", cka.toFixed(3)],
  ]);
  const words = changed.map(
    ({ word, score, cosine, typicalCosine, neighborsA, neighborsB }) =>
      `${printable(word)}: score ${score.toFixed(1)}, cosine ${cosine.toFixed(2)} where ${typicalCosine.toFixed(2)} is typical\n` +
      `  A: ${printable(listed(neighborsA))}\n  B: ${printable(listed(neighborsB))}`,
  );
  return `${overall}\n\nMost changed:\n${words.join("\n")}`;
}

async function run(pathA: string, pathB: string, flags: CompareOptions & LoadOptions & CommonFlags): Promise<void> {
  const options = libraryOptions(compareOptions, flags);
  const [a, b] = await (await import("../input.js")).loadAll([pathA, pathB], flags);
  const found = await (await import("../../align/compare.js")).compare(a, b, options);
  if (!flags.csv) return printResult(found, flags, () => describe(found));
  await printCsv(
    found.changed.map(({ neighborsA, neighborsB, ...rest }) => ({
      ...rest,
      neighborsA: listed(neighborsA),
      neighborsB: listed(neighborsB),
    })),
  );
}

export function addCompare(program: Command): void {
  const summary = "say how alike two embeddings are, and which words changed most";
  defineCommand(program, "compare <a> <b>", summary, { ...compareOptions, ...loadOptions })
    .option(...CSV_FLAG)
    .action(run);
}
