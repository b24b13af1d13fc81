import { basename } from "node:path";
import type { Command } from "commander";
import type { Amount, Coverage } from "../../evaluate/coverage.js";
import { type CoverageOptions, coverageOptions } from "../../evaluate/options.js";
import type { LoadOptions } from "../../io/options.js";
import { counted, grouped, printable } from "../../wording.js";
import { collect, defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { columns, percent, printResult } from "../print.js";

const letter = (index: number) => String.fromCharCode(65 + index);

function describe(found: Coverage, paths: readonly string[]): string {
  const row = (name: string, { words, tokens }: Amount) => [
    name,
    grouped(words),
    percent(words / found.words),
    grouped(tokens),
    percent(tokens / found.tokens),
  ];
  const gaps = found.embeddings.flatMap(({ missing, caseOrWidth }, index) => [
    row(`${letter(index)} lacks`, missing),
    row("  only by case or width", caseOrWidth),
  ]);
  const regionName = (knownTo: number[]) =>
    knownTo.length === 0
      ? "Known to none"
      : `Known to ${knownTo.map(letter).join(" and ")}${knownTo.length < paths.length ? " only" : ""}`;
  const regions =
    paths.length > 1 ? found.regions.toReversed().map((region) => row(regionName(region.knownTo), region)) : [];
  const frequent = found.embeddings.map(
    ({ mostFrequent }, index) =>
      `Most frequent that ${letter(index)} lacks: ${mostFrequent.map(({ word, count }) => `${printable(word)} (${grouped(count)})`).join(" ") || "none"}`,
  );
  const names = paths.map((path, index) => `${letter(index)}: ${path}`);
  const size = `The corpus has ${counted(found.tokens, "token")} of ${counted(found.words, "word")}.`;
  return [
    [size, ...names].join("\n"),
    columns([["", "words", "share", "tokens", "share"], ...gaps, ...regions]),
    frequent.join("\n"),
  ].join("\n\n");
}

async function run(
  paths: string[],
  flags: CoverageOptions & LoadOptions & CommonFlags & { vectors: string[]; plot?: string },
): Promise<void> {
  const options = libraryOptions(coverageOptions, flags);
  const { loadAll } = await import("../input.js");
  const { coverage } = await import("../../evaluate/coverage.js");
  const draw = flags.plot && (await (await import("../output.js")).preparePicture(flags.plot, flags));
  const embeddings = await loadAll(flags.vectors, flags, true);
  const found = await coverage({ paths }, embeddings, options);
  if (draw)
    await draw(
      (await import("../../explorer/drawing/charts.js")).plotCoverage(
        found,
        flags.vectors.map((path) => basename(path)),
      ),
    );
  printResult({ vectors: flags.vectors, ...found }, flags, () => describe(found, flags.vectors));
}

export function addCoverage(program: Command): void {
  defineCommand(program, "coverage <corpus...>", "say how much of a corpus some embeddings know", coverageOptions)
    .requiredOption("--vectors <file>", "an embedding; may be given again", collect)
    .option("--plot <file>", "also draw the overlap, as SVG")
    .action(run);
}
