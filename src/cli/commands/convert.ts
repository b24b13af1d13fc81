import type { Command } from "commander";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "../../io/options.js";
import { defineCommand, libraryOptions } from "../command.js";
import { cleanlyInterruptible } from "../exit.js";
import type { CommonFlags } from "../print.js";
import { noticePrinter, percent, print, printJson } from "../print.js";

const options = { ...loadOptions, ...saveOptions };

async function run(input: string, output: string, flags: LoadOptions & SaveOptions & CommonFlags): Promise<void> {
  const { prepareOutput, wroteLine } = await import("../output.js");
  const { convert } = await import("../../io/convert.js");
  const given = libraryOptions(options, flags);
  const { paths } = await prepareOutput(output, flags, [input, flags.words, flags.wordsIn]);
  const result = await cleanlyInterruptible((signal) => convert(input, output, { ...given, signal }));
  noticePrinter(flags)(wroteLine(paths, result.words, result.dim));
  if (flags.json) printJson({ output, ...result });
  else if (result.recall !== undefined)
    print(`Recall in ${flags.precision}: words keep ${percent(result.recall, 2)} of their 10 nearest neighbours.`);
}

export function addConvert(program: Command): void {
  defineCommand(
    program,
    "convert <in> <out>",
    "rewrite a vector file in the format that the output's extension names",
    options,
  ).action(run);
}
