import type { Command } from "commander";
import type { AnalogyTally } from "../../evaluate/analogies.js";
import type { Accuracy } from "../../evaluate/classify.js";
import type { Evaluation } from "../../evaluate/evaluate.js";
import { type EvaluateOptions, evaluateOptions } from "../../evaluate/options.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { grouped } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { columns, percent, printable, printResult, rankLine } from "../print.js";

function scoreRow(
  name: string,
  score: number | null,
  { covered, total }: { covered: number; total: number },
): string[] {
  return [name, score?.toFixed(4) ?? "-", `${grouped(covered)} of ${grouped(total)}`, percent(covered / total)];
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
  const table = rows.length > 1 ? columns(rows) : reconstruction ? vectors : "";
  return reconstruction ? `${table}\n${rankLine("Reconstruction", reconstruction)}` : table;
}

function classificationTable(results: readonly (Evaluation & { vectors: string })[]): string {
  const points = (share: number) => `${share < 0 ? "" : "+"}${(100 * share).toFixed(1)}`;
  const row = (name: string, { accuracy, difference }: Accuracy, known: string) => [
    name,
    known,
    percent(accuracy),
    ...(difference ? [points(difference.mean), `${points(difference.low)} to ${points(difference.high)}`] : []),
  ];
  const rows = results.flatMap(({ vectors, classification }) => {
    if (!classification) return [];
    const { coverage, randomUnknown } = classification;
    return [
      row(vectors, classification, percent(coverage)),
      ...(randomUnknown ? [row("  random for unknown words", randomUnknown, "")] : []),
    ];
  });
  const { documents = 0, classes } = results[0].classification ?? {};
  return documents > 0
    ? columns([
        [`${grouped(documents)} documents, ${classes} classes`, "tokens known", "accuracy", "gain", "95% interval"],
        ...rows,
      ])
    : "";
}

async function run(paths: string[], flags: EvaluateOptions & LoadOptions & CommonFlags): Promise<void> {
  const { loadAll } = await import("../input.js");
  const { prepareEvaluation } = await import("../../evaluate/evaluate.js");
  const score = await prepareEvaluation(libraryOptions(evaluateOptions, flags));
  const results: (Evaluation & { vectors: string })[] = [];
  // Only classification needs all the embeddings in memory at once.
  for (const group of flags.classify ? [paths] : paths.map((path) => [path])) {
    const scores = await score(await loadAll(group, flags, true));
    results.push(...group.map((vectors, index) => ({ vectors, ...scores[index] })));
  }
  printResult(results, flags, () =>
    [...results.map(describe), classificationTable(results)].filter(Boolean).join("\n\n"),
  );
}

export function addEvaluate(program: Command): void {
  const summary = "score embeddings on analogies, word similarity, classification, entailment or a hierarchy";
  defineCommand(program, "evaluate <vectors...>", summary, { ...loadOptions, ...evaluateOptions }).action(run);
}
