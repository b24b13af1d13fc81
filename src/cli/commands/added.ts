import type { Command } from "commander";
import type { AddedWord } from "../../embedding/added.js";
import { type AddedOptions, addedOptions } from "../../embedding/options.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { grouped, printable } from "../../wording.js";
import { CSV_FLAG, defineCommand, libraryOptions } from "../command.js";
import { type CommonFlags, printCsv, printResult } from "../print.js";

const nearest = ({ neighbors }: AddedWord) => neighbors.map(({ word }) => word).join(" ");

/** The numbers come first, so that columns line up in any script. */
function describe(path: string, found: readonly AddedWord[]): string {
  const line = (each: AddedWord) =>
    `${(each.count ? grouped(each.count) : "").padStart(9)}  ${each.confidence.toFixed(2).padStart(10)}  ${printable(each.word)}: ${printable(nearest(each))}`;
  if (found.length === 0) return `${path} has no added words.`;
  return ["    count  confidence  word: nearest base words", ...found.map(line)].join("\n");
}

async function run(path: string, flags: AddedOptions & LoadOptions & CommonFlags): Promise<void> {
  const options = libraryOptions(addedOptions, flags);
  const embedding = await (await import("../input.js")).loadVectors(path, flags);
  const found = await (await import("../../embedding/added.js")).added(embedding, options);
  if (flags.json || !flags.csv) return printResult(found, flags, () => describe(path, found));
  await printCsv(
    found.map((each) => ({
      word: each.word,
      count: each.count,
      confidence: each.confidence.toFixed(3),
      donor: each.donor,
      nearest: nearest(each),
    })),
  );
}

export function addAdded(program: Command): void {
  const summary = "list the words that expand added, with count, confidence and nearest base words";
  defineCommand(program, "added <vectors>", summary, { ...addedOptions, ...loadOptions })
    .option(...CSV_FLAG)
    .action(run);
}
