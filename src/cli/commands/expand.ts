import { basename } from "node:path";
import type { Command } from "commander";
import type { DonorReport, Expansion } from "../../align/expand/expand.js";
import type { Share } from "../../align/expand/wanted-words.js";
import { expandOptions } from "../../align/options.js";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "../../io/options.js";
import type { Given } from "../../options.js";
import { counted } from "../../wording.js";
import { collect, defineCommand, libraryOptions, OUTPUT_FLAG } from "../command.js";
import type { CommonFlags } from "../print.js";
import { percent, printResult } from "../print.js";
import { qualityTable } from "../quality.js";

type Flags = Given<typeof expandOptions> &
  LoadOptions &
  SaveOptions &
  CommonFlags & { output: string; corpus?: string[] };

function describe({ donors, refreshed, coverage }: Expansion["report"]): string {
  const donorLines = ({ name, added, shared, method, heldOut }: DonorReport) =>
    `Added ${counted(added, "word")} from ${name}, which shares ${counted(shared, "word")} with the base.` +
    (heldOut ? ` Method: ${method}.\n${qualityTable(heldOut)}` : "");
  const shares = ({ words, tokens }: Share) => `${percent(tokens)} of tokens and ${percent(words)} of words`;
  return [
    ...donors.map(donorLines),
    ...(refreshed > 0 ? [`Refreshed ${counted(refreshed, "word")}.`] : []),
    ...(coverage
      ? [`Coverage of the corpus: ${shares(coverage.before)} before, ${shares(coverage.after)} after.`]
      : []),
  ].join("\n\n");
}

async function run(basePath: string, donorPaths: string[], flags: Flags): Promise<void> {
  const options = libraryOptions(expandOptions, flags);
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
  printResult(report, flags, () => describe(report));
}

export function addExpand(program: Command): void {
  const summary = "add the words that only a donor knows, and measure the map";
  defineCommand(program, "expand <base> <donor...>", summary, { ...loadOptions, ...expandOptions, ...saveOptions })
    .option("--corpus <path>", "add only the words of this corpus; may be given again", collect)
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
