import type { Command } from "commander";
import type { AnalogyTally } from "../evaluate/analogies.js";
import type { Evaluation } from "../evaluate/evaluate.js";
import { type EvaluateOptions, evaluateOptions } from "../evaluate/options.js";
import { type LoadOptions, loadOptions } from "../formats/options.js";
import { pickOptions } from "../options.js";
import { grouped } from "../wording.js";
import { type CommonFlags, defineCommand } from "./command.js";
import { columns, noticePrinter, printable, printResult, rankLine } from "./print.js";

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

function describe({
  vectors,
  analogies,
  similarity,
  entailment,
  reconstruction,
}: Evaluation & { vectors: string }): string {
  const rows = [[vectors, "score", "covered", "share"]];
  const addTally = (name: string, tally: AnalogyTally) => rows.push(scoreRow(name, tally.accuracy, tally));
  if (analogies) addTally("analogies, accuracy", analogies);
  for (const section of analogies?.sections ?? []) addTally(`  ${printable(section.name)}`, section);
  for (const [name, score] of Object.entries({ similarity, entailment })) {
    if (score)
      rows.push(
        scoreRow(`${name}, Spearman`, score.spearman, score),
        scoreRow(`${name}, Pearson`, score.pearson, score),
      );
  }
  const table = rows.length > 1 ? columns(rows) : vectors;
  return reconstruction ? `${table}\n${rankLine("Reconstruction", reconstruction)}` : table;
}

async function run(paths: string[], flags: EvaluateOptions & LoadOptions & CommonFlags): Promise<void> {
  const { loadVectors } = await import("./files.js");
  const { prepareEvaluation } = await import("../evaluate/evaluate.js");
  const score = await prepareEvaluation({ ...pickOptions(evaluateOptions, flags), onNotice: noticePrinter(flags) });
  const results: (Evaluation & { vectors: string })[] = [];
  // --encoding is for the test sets here: they come from spreadsheets, and vector files from programs.
  for (const vectors of paths)
    results.push({ vectors, ...(await score(await loadVectors(vectors, { ...flags, encoding: undefined }))) });
  printResult(results, flags, () => results.map(describe).join("\n\n"));
}

export function addEvaluate(program: Command): void {
  const summary = "score embeddings on analogies, word similarity, entailment or a hierarchy";
  defineCommand(program, "evaluate <vectors...>", summary, { ...loadOptions, ...evaluateOptions }).action(run);
}
