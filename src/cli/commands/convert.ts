import type { Command } from "commander";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "../../io/options.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { noticePrinter, percent, printResult } from "../print.js";

const options = { ...loadOptions, ...saveOptions };

async function run(input: string, output: string, flags: LoadOptions & SaveOptions & CommonFlags): Promise<void> {
  const { firstInterrupt, prepareVectors, wroteLine } = await import("../output.js");
  const { convert } = await import("../../io/convert.js");
  const given = libraryOptions(options, flags);
  const { paths } = await prepareVectors(output, flags);
  const result = await convert(input, output, { ...given, signal: firstInterrupt() });
  noticePrinter(flags)(wroteLine(paths, result.words, result.dim));
  if (!flags.json && result.recall === undefined) return;
  const describe = () =>
    `Recall in ${flags.precision}: words keep ${percent(result.recall ?? 1, 2)} of their 10 nearest neighbours.`;
  printResult({ output, ...result }, flags, describe);
}

export function addConvert(program: Command): void {
  defineCommand(
    program,
    "convert <in> <out>",
    "rewrite a vector file in the format that the output's extension names",
    options,
  ).action(run);
}
