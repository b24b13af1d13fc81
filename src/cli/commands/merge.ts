import type { Command } from "commander";
import { type MergeOptions, mergeOptions } from "../../align/options.js";
import { loadOptions, type SaveOptions, saveOptions } from "../../io/options.js";
import { grouped } from "../../wording.js";
import { defineCommand, libraryOptions, OUTPUT_FLAG } from "../command.js";
import type { CommonFlags } from "../print.js";
import { columns, printResult } from "../print.js";

const options = { ...mergeOptions, ...loadOptions };

async function run(
  paths: string[],
  flags: MergeOptions & SaveOptions & CommonFlags & { output: string },
): Promise<void> {
  const given = libraryOptions(options, flags);
  const { check, write } = await (await import("../output.js")).prepareVectors(flags.output, flags);
  const { embedding, report } = await (await import("../../align/merge/merge.js")).merge(paths, {
    ...given,
    from: flags.from,
    onOutline: check,
  });
  await write(embedding);
  const rows = report.inputs.map(({ name, words, shared, agreement }) => [
    name,
    grouped(words),
    grouped(shared),
    agreement?.toFixed(3) ?? "",
  ]);
  printResult(report, flags, () => columns([["", "words", "shared", "agreement"], ...rows]));
}

export function addMerge(program: Command): void {
  defineCommand(program, "merge <vectors...>", "align embeddings into one space and average them", {
    ...options,
    ...saveOptions,
  })
    .option("--from <vectors>", "the inputs all went on from these: combine their steps in place of aligning them")
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
