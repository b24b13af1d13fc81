import type { Command } from "commander";
import { type AnalogyOptions, analogyOptions } from "../../embedding/options.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { neighborLines, printResult } from "../print.js";

async function run(path: string, parts: string[], flags: AnalogyOptions & LoadOptions & CommonFlags): Promise<void> {
  const options = libraryOptions(analogyOptions, flags);
  const { openVectors } = await import("../input.js");
  const expression = parts.join(" ");
  const neighbors = (await openVectors(path, flags)).analogy(expression, options);
  printResult({ expression, neighbors }, flags, () => neighborLines(neighbors));
}

export function addAnalogy(program: Command): void {
  const summary = 'list the words nearest to an expression such as "king - man + woman"';
  defineCommand(program, "analogy <vectors> <expression...>", summary, { ...analogyOptions, ...loadOptions }).action(
    run,
  );
}
