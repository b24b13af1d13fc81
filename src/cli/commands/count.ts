import type { Command } from "commander";
import { type CountOptions, countOptions } from "../../text/options.js";
import { printable } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { print, printJson } from "../print.js";

const LINES_AT_ONCE = 2 ** 16;

async function run(paths: string[], flags: CountOptions & CommonFlags): Promise<void> {
  const options = libraryOptions(countOptions, flags);
  const found = await (await import("../../text/count.js")).count({ paths: paths.length > 0 ? paths : ["-"] }, options);
  if (flags.json) return printJson(found);
  for (let start = 0; start < found.length; start += LINES_AT_ONCE)
    await print(
      found
        .slice(start, start + LINES_AT_ONCE)
        .map(([word, count]) => `${printable(word)}\t${count}`)
        .join("\n"),
    );
}

export function addCount(program: Command): void {
  defineCommand(
    program,
    "count [corpus...]",
    "print each word with its count; with no corpus, read standard input",
    countOptions,
  ).action(run);
}
