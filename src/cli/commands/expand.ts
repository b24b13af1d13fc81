import { basename } from "node:path";
import type { Command } from "commander";
import { expandOptions } from "../../align/options.js";
import { OptionError } from "../../errors.js";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "../../io/options.js";
import type { Given } from "../../options.js";
import { collect, defineCommand, libraryOptions, OUTPUT_FLAG } from "../command.js";
import { describeExpansion } from "../expansion-report.js";
import type { CommonFlags } from "../print.js";
import { printResult } from "../print.js";

type Flags = Given<typeof expandOptions> &
  LoadOptions &
  SaveOptions &
  CommonFlags & { output: string; corpus?: string[] };

async function run(basePath: string, donorPaths: string[], flags: Flags): Promise<void> {
  const options = libraryOptions(expandOptions, flags);
  if (donorPaths.length === 0 && !flags.corpus)
    throw new OptionError("Give --corpus, or at least one donor.", { code: "MISSING_OPTION" });
  const { prepareVectors } = await import("../output.js");
  const { loadAll } = await import("../input.js");
  const { expand } = await import("../../align/expand/expand.js");
  const { check, write } = await prepareVectors(flags.output, flags);
  const [base, ...donors] = await loadAll([basePath, ...donorPaths], flags, Boolean(flags.corpus ?? flags.refresh));
  // The file that is written may be passed on, so it tells nothing of the user's folders.
  const names = donorPaths.map((path) => basename(path));
  const { embedding, report } = await expand(base, donors, {
    ...options,
    names,
    onOutline: (outline) => check({ ...outline, subwords: base.metadata.subwords?.rule }),
    corpus: flags.corpus && { paths: flags.corpus },
  });
  await write(embedding);
  printResult(report, flags, () => describeExpansion(report));
}

export function addExpand(program: Command): void {
  const summary = "add the words of your text or of donors, and measure the result";
  defineCommand(program, "expand <base> [donor...]", summary, { ...loadOptions, ...expandOptions, ...saveOptions })
    .option("--corpus <path>", "text whose words are added; may be given again", collect)
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
