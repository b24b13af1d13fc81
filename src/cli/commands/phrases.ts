import type { Command } from "commander";
import { type PhraseOptions, phraseOptions } from "../../text/options.js";
import { counted } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { noticePrinter, printJson } from "../print.js";

async function run(paths: string[], flags: PhraseOptions & CommonFlags & { output: string }): Promise<void> {
  const options = libraryOptions(phraseOptions, flags);
  const write = await (await import("../output.js")).prepareText(flags.output, flags);
  const found = await (await import("../../text/phrases/collocations.js")).phrases({ paths }, options);
  await write((await import("../../text/phrases/phrase-list.js")).writePhrases(found));
  noticePrinter(flags)(`Wrote ${flags.output}: ${counted(found.length, "phrase")}.`);
  if (flags.json) printJson(found);
}

export function addPhrases(program: Command): void {
  defineCommand(
    program,
    "phrases <corpus...>",
    "find collocations, for the --phrases of train and tokenize",
    phraseOptions,
  )
    .requiredOption("-o, --output <file>", "table to write, with tabs")
    .action(run);
}
