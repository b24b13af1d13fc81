import { type Command, InvalidArgumentError, Option } from "commander";
import { flagName, type Given, type Hooks, type OptionTable, pickOptions, resolveOptions } from "../options.js";
import { type CommonFlags, noticePrinter, withFlags } from "./print.js";

/** The flags of one library call, checked before any file is read, with the hook that prints its notices. */
export function libraryOptions<Table extends OptionTable>(
  table: Table,
  flags: Given<Table> & CommonFlags,
): Given<Table> & Hooks {
  const options = pickOptions(table, flags);
  resolveOptions(table, options);
  return { ...options, onNotice: noticePrinter(flags) };
}

/** A value that is no number is passed on as it is, so that the library's check can show it. */
function toNumber(text: string): number | string {
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

/** Gathers the values of a flag that may be given again. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function addOption(command: Command, name: string, declared: OptionTable[string]): void {
  const { kind, fallback, choices } = declared;
  const help = withFlags(declared.help);
  if (kind === "flag") {
    command.option(fallback ? flagName(name).replace("--", "--no-") : flagName(name), help);
    // Commander would set a negatable flag to true, which would hide whether the user gave it.
    command.setOptionValue(name, undefined);
    return;
  }
  const value = kind === "number" ? "<n>" : choices ? "<name>" : "<text>";
  const notes = [choices?.join(", "), kind !== "list" && fallback !== undefined && `default: ${fallback}`].filter(
    Boolean,
  );
  const option = new Option(`${flagName(name)} ${value}`, notes.length > 0 ? `${help} (${notes.join("; ")})` : help);
  command.addOption(
    kind === "number" ? option.argParser(toNumber) : kind === "list" ? option.argParser(collect) : option,
  );
}

/** Adds a command whose flags are the options of the library. Defaults and checks stay the library's. */
export function defineCommand(program: Command, usage: string, summary: string, options: OptionTable): Command {
  const command = program.command(usage).description(summary);
  for (const [name, option] of Object.entries(options)) addOption(command, name, option);
  return command.option("--json", "print the result as JSON").option("--quiet", "print no progress or notices");
}

/** Commander would let a second value replace the first, and would take the next flag for a value that was left out. */
export function refuseMistakenValues(program: Command): void {
  for (const { options } of program.commands) {
    for (const option of options.filter(({ required }) => required)) {
      const parse = option.parseArg as ((text: string, earlier: unknown) => unknown) | undefined;
      option.argParser((text, earlier: unknown) => {
        if (options.some(({ long }) => long === text))
          throw new InvalidArgumentError("That is a flag, so the value is missing.");
        const value = parse ? parse(text, earlier) : text;
        if (earlier === undefined || earlier === value || Array.isArray(value)) return value;
        throw new InvalidArgumentError(`It takes one value, and already has '${earlier}'.`);
      });
    }
  }
}

export const OUTPUT_FLAG = [
  "-o, --output <file>",
  "file to write: .safetensors, .vec, .txt, .bin, .npy, .parquet or .tsv",
] as const;
export const CSV_FLAG = ["--csv", "print the result for a spreadsheet"] as const;
