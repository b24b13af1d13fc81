import type { Command } from "commander";
import type { Accuracy, ClassificationScore } from "../../evaluate/classify.js";
import type { SetScore } from "../../evaluate/evaluate.js";
import { type EvaluateOptions, evaluateOptions } from "../../evaluate/options.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { grouped, printable } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { columns, graphLines, percent, printResult } from "../print.js";

function scoreRow(
  name: string,
  score: number | null,
  { covered, total }: { covered: number; total: number },
): string[] {
  return [name, score?.toFixed(4) ?? "-", `${grouped(covered)} of ${grouped(total)}`, percent(covered / total)];
}

type Result = { readonly vectors: string; readonly scores: readonly SetScore[] };

/** A test set goes by its path where there are several of its kind. */
function setName({ kind, path }: SetScore, all: readonly SetScore[], alone: string = kind): string {
  return all.filter((other) => other.kind === kind).length > 1 ? path : alone;
}

function describe({ vectors, scores }: Result): string {
  const rows = [[vectors, "score", "covered", "share"]];
  const lines: string[] = [];
  for (const set of scores) {
    const { kind, score } = set;
    const name = setName(set, scores);
    if (kind === "reconstruction") lines.push(graphLines(setName(set, scores, "Reconstruction"), score));
    else if (kind === "analogies") {
      rows.push(scoreRow(`${name}, accuracy`, score.accuracy, score));
      for (const section of score.sections)
        rows.push(scoreRow(`  ${printable(section.name)}`, section.accuracy, section));
    } else if (kind !== "classification")
      rows.push(
        scoreRow(`${name}, Spearman`, score.spearman, score),
        scoreRow(`${name}, Pearson`, score.pearson, score),
      );
  }
  return rows.length > 1 || lines.length > 0 ? [rows.length > 1 ? columns(rows) : vectors, ...lines].join("\n") : "";
}

/** For the test set at `place` among each embedding's scores. */
function classificationTable(results: readonly Result[], place: number): string {
  const { scores: sets } = results[0];
  const set = sets[place];
  if (set.kind !== "classification") return "";
  const points = (share: number) => `${share < 0 ? "" : "+"}${(100 * share).toFixed(1)}`;
  const row = (name: string, { accuracy, difference }: Accuracy, known: string) => [
    name,
    known,
    percent(accuracy),
    ...(difference ? [points(difference.mean), `${points(difference.low)} to ${points(difference.high)}`] : []),
  ];
  const rows = results.flatMap(({ vectors, scores }) => {
    const classification = scores[place].score as ClassificationScore;
    const { coverage, randomUnknown } = classification;
    return [
      row(vectors, classification, percent(coverage)),
      ...(randomUnknown ? [row("  random for unknown words", randomUnknown, "")] : []),
    ];
  });
  const size = `${grouped(set.score.documents)} documents, ${set.score.classes} classes`;
  const table = columns([[size, "tokens known", "accuracy", "gain", "95% interval"], ...rows]);
  return [setName(set, sets, ""), table].filter(Boolean).join("\n");
}

async function run(paths: string[], flags: EvaluateOptions & LoadOptions & CommonFlags): Promise<void> {
  const { loadAll } = await import("../input.js");
  const { evaluationOf, prepareEvaluation } = await import("../../evaluate/evaluate.js");
  // A flag that is given once is one path, whose score stands directly under its key.
  const given = Object.entries(libraryOptions(evaluateOptions, flags)).map(([name, value]) =>
    name !== "exclude" && Array.isArray(value) && value.length === 1 ? [name, value[0]] : [name, value],
  );
  const options: EvaluateOptions = Object.fromEntries(given);
  const score = await prepareEvaluation(options);
  const results: Result[] = [];
  // Only classification needs all the embeddings in memory at once.
  for (const group of flags.classify ? [paths] : paths.map((path) => [path])) {
    const scores = await score(await loadAll(group, flags, true));
    results.push(...group.map((vectors, index) => ({ vectors, scores: scores[index] })));
  }
  const json = results.map(({ vectors, scores }) => ({ vectors, ...evaluationOf(scores, options) }));
  const tables = () => results[0].scores.map((_, place) => classificationTable(results, place));
  printResult(json, flags, () => [...results.map(describe), ...tables()].filter(Boolean).join("\n\n"));
}

export function addEvaluate(program: Command): void {
  const summary = "score embeddings on analogies, word similarity, classification, entailment or a hierarchy";
  defineCommand(program, "evaluate <vectors...>", summary, { ...loadOptions, ...evaluateOptions }).action(run);
}
