import type { Command } from "commander";
import { type SaveOptions, saveOptions } from "../../io/options.js";
import { pickOptions, resolveOptions } from "../../options.js";
import { type HierarchyOptions, type HierarchyProgress, hierarchyOptions } from "../../train/hierarchy/options.js";
import { defineCommand, OUTPUT_FLAG } from "../command.js";
import type { CommonFlags } from "../print.js";
import { graphLines, printResult, rankLine } from "../print.js";

type Flags = HierarchyOptions & SaveOptions & CommonFlags & { output: string; into?: string };

async function run(path: string, flags: Flags): Promise<void> {
  const options = resolveOptions(hierarchyOptions, pickOptions(hierarchyOptions, flags));
  const { loadVectors } = await import("../input.js");
  const { prepareVectors } = await import("../output.js");
  const { Progress, timeLeft } = await import("../progress.js");
  const { hierarchy } = await import("../../train/hierarchy/hierarchy.js");
  const { check, write } = await prepareVectors(flags.output, flags);
  const into = flags.into ? await loadVectors(flags.into, { ...flags, encoding: undefined }) : undefined;
  const progress = new Progress(flags.quiet);
  const start = performance.now();
  const onProgress = ({ done, total }: HierarchyProgress) => {
    const seconds = (performance.now() - start) / 1000;
    progress.update(done / total, `step ${done} of ${total}, ${timeLeft(seconds, done, total)}`);
  };
  const hooks = { onProgress, onOutline: check, onNotice: (message: string) => progress.line(message) };
  const { embedding, report } = await hierarchy(path, { ...options, ...hooks, into }).finally(() => progress.stop());
  await write(embedding);
  const { reconstruction, linkPrediction } = report;
  printResult(report, flags, () =>
    [
      graphLines("Reconstruction", reconstruction),
      ...(linkPrediction ? [rankLine("Link prediction", linkPrediction)] : []),
    ].join("\n"),
  );
}

export function addHierarchy(program: Command): void {
  const summary = "embed a hierarchy, given as child-parent rows or as A > B > C paths, in hyperbolic space";
  defineCommand(program, "hierarchy <edges>", summary, { ...hierarchyOptions, ...saveOptions })
    .option("--into <vectors>", "place the new nodes into this embedding, and move none of its own")
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
