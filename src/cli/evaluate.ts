import type { Command } from "commander";
import type { AnalogyTally } from "../evaluate/analogies.js";
import type { Evaluation } from "../evaluate/evaluate.js";
import { type EvaluateOptions, evaluateOptions } from "../evaluate/options.js";
import { type LoadOptions, loadOptions } from "../formats/options.js";
import { pickOptions } from "../options.js";
import { grouped } from "../wording.js";
import { type CommonFlags, defineCommand } from "./command.js";
import { columns, printable, printResult } from "./print.js";

function scoreRow(
  name: string,
  score: number | null,
  { covered, total }: { covered: number; total: number },
): string[] {
  return [
    name,
    score?.toFixed(4) ?? "-",
    `${grouped(covered)} of ${grouped(total)}`,
    `${((100 * covered) / total).toFixed(1)}%`,
  ];
}

function describe({ vectors, analogies, similarity }: Evaluation & { vectors: string }): string {
  const rows = [[vectors, "score", "covered", "share"]];
  const addTally = (name: string, tally: AnalogyTally) => rows.push(scoreRow(name, tally.accuracy, tally));
  if (analogies) addTally("analogies, accuracy", analogies);
  for (const section of analogies?.sections ?? []) addTally(`  ${printable(section.name)}`, section);
  if (similarity) {
    rows.push(scoreRow("similarity, Spearman", similarity.spearman, similarity));
    rows.push(scoreRow("similarity, Pearson", similarity.pearson, similarity));
  }
  return columns(rows);
}

async function run(paths: string[], flags: EvaluateOptions & LoadOptions & CommonFlags): Promise<void> {
  const { loadVectors } = await import("./files.js");
  const { prepareEvaluation } = await import("../evaluate/evaluate.js");
  const score = await prepareEvaluation(pickOptions(evaluateOptions, flags));
  const results: (Evaluation & { vectors: string })[] = [];
  // --encoding is for the test sets here: they come from spreadsheets, and vector files from programs.
  for (const vectors of paths)
    results.push({ vectors, ...(await score(await loadVectors(vectors, { ...flags, encoding: undefined }))) });
  printResult(results, flags, () => results.map(describe).join("\n\n"));
}

export function addEvaluate(program: Command): void {
  const summary = "score embeddings on analogies and word similarity";
  defineCommand(program, "evaluate <vectors...>", summary, { ...loadOptions, ...evaluateOptions }).action(run);
}
