import type { Command } from "commander";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { grouped, printable } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { printResult } from "../print.js";

async function run(path: string, flags: LoadOptions & CommonFlags): Promise<void> {
  const { info } = await import("../../io/info.js");
  const found = await info(path, libraryOptions(loadOptions, flags));
  const lines = {
    format: found.format,
    space: found.space,
    words: grouped(found.words),
    dimensions: found.dim,
    counts: found.hasCounts ? "stored" : "not stored",
    ...(found.subwords && { subwords: found.subwords }),
    ...(found.hasOutputs && { outputs: "stored" }),
    ...(found.donors && {
      added: found.donors.map(({ name, words }) => `${grouped(words)} from ${printable(name)}`).join(", "),
    }),
    "first words": found.firstWords.map(printable).join(" "),
  };
  printResult(found, flags, () =>
    Object.entries(lines)
      .map(([name, value]) => `${name.padEnd(12)} ${value}`)
      .join("\n"),
  );
}

export function addInfo(program: Command): void {
  defineCommand(program, "info <vectors>", "check a vector file and say what it holds", loadOptions).action(run);
}
