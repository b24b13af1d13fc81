import type { Command } from "commander";
import { type TermOptions, termOptions } from "../../text/options.js";
import { counted } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import { type CommonFlags, noticePrinter, printJson } from "../print.js";

async function run(paths: string[], flags: TermOptions & CommonFlags & { output: string }): Promise<void> {
  const options = libraryOptions(termOptions, flags);
  const write = await (await import("../output.js")).prepareText(flags.output, flags);
  const { terms, writeTerms } = await import("../../text/terms/terms.js");
  const found = await terms({ paths }, options);
  await write(writeTerms(found));
  noticePrinter(flags)(`Wrote ${flags.output}: ${counted(found.length, "term")}.`);
  if (flags.json) printJson(found);
}

export function addTerms(program: Command): void {
  defineCommand(
    program,
    "terms <corpus...>",
    "find Japanese names that the tokenizer splits, for --user-dictionary",
    termOptions,
  )
    .requiredOption("-o, --output <file>", "user dictionary to write, with one word a line")
    .action(run);
}
