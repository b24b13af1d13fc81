import type { Command } from "commander";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "../formats/options.js";
import { counted } from "../wording.js";
import { type CommonFlags, defineCommand, OUTPUT_FLAG } from "./command.js";
import { noticePrinter, printResult } from "./print.js";

type Flags = LoadOptions & SaveOptions & CommonFlags & { output: string };

async function run(basePath: string, donorPaths: string[], flags: Flags): Promise<void> {
  const { loadVectors, prepareOutput } = await import("./files.js");
  const { expand } = await import("../align/expand.js");
  const write = await prepareOutput(flags.output, flags, donorPaths);
  const [base, ...donors] = await Promise.all([basePath, ...donorPaths].map((path) => loadVectors(path, flags)));
  const { embedding, report } = await expand(base, donors, { onNotice: noticePrinter(flags) });
  await write(embedding);
  printResult(report, flags, () =>
    report.donors
      .map(
        ({ added, shared }, index) =>
          `Added ${counted(added, "word")} from ${donorPaths[index]}, which shares ${counted(shared, "word")} with the base.`,
      )
      .join("\n"),
  );
}

export function addExpand(program: Command): void {
  defineCommand(program, "expand <base> <donor...>", "add the words that only a donor knows", {
    ...loadOptions,
    ...saveOptions,
  })
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
