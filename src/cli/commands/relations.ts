import type { Command } from "commander";
import { InputError } from "../../errors.js";
import { type RelationOptions, relationOptions } from "../../text/options.js";
import { counted } from "../../wording.js";
import { defineCommand, libraryOptions } from "../command.js";
import { type CommonFlags, noticePrinter, printJson } from "../print.js";

async function run(paths: string[], flags: RelationOptions & CommonFlags & { output: string }): Promise<void> {
  const options = libraryOptions(relationOptions, flags);
  const write = await (await import("../output.js")).prepareText(flags.output, flags);
  const found = await (await import("../../text/relations/relations.js")).relations({ paths }, options);
  if (found.length === 0)
    throw new InputError(
      'The text has no is-a pairs, such as "animals such as dogs" or "犬などの動物". It must be English or Japanese prose.',
      { code: "EMPTY_INPUT" },
    );
  await write(found.map((relation) => `${relation.join("\t")}\n`).join(""));
  noticePrinter(flags)(
    `Wrote ${flags.output}: ${counted(found.length, "pair")}. Embed them with umekomi hierarchy --noisy.`,
  );
  if (flags.json) printJson(found);
}

export function addRelations(program: Command): void {
  defineCommand(
    program,
    "relations <corpus...>",
    "count the is-a pairs that English or Japanese text states",
    relationOptions,
  )
    .requiredOption("-o, --output <file>", "table to write: a term, its kind and their count")
    .action(run);
}
