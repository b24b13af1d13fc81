import type { Command } from "commander";
import { type ClassOptions, classOptions } from "../../embedding/options.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { printable } from "../../wording.js";
import { CSV_FLAG, defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { printCsv, printResult } from "../print.js";

async function run(path: string, flags: ClassOptions & LoadOptions & CommonFlags): Promise<void> {
  const options = libraryOptions(classOptions, flags);
  const embedding = await (await import("../input.js")).loadVectors(path, flags);
  const groups = await (await import("../../embedding/classes.js")).classes(embedding, options);
  if (flags.csv) await printCsv(groups.flatMap((words, index) => words.map((word) => ({ word, class: index + 1 }))));
  else printResult(groups, flags, () => groups.map((words) => printable(words.join(" "))).join("\n"));
}

export function addClasses(program: Command): void {
  const summary = "sort the words into classes by k-means, and print a class on each line";
  defineCommand(program, "classes <vectors>", summary, { ...classOptions, ...loadOptions })
    .option(...CSV_FLAG)
    .action(run);
}
