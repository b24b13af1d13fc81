import { type Command, Option } from "commander";
import { flagName, type OptionTable } from "../options.js";

/** The flags that every command has. */
export interface CommonFlags {
  json?: boolean;
  quiet?: boolean;
}

/** A value that is no number is passed on as it is, so that the library's check can show it. */
function toNumber(text: string): number | string {
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

/** Gathers the values of a flag that may be given again. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function addOption(command: Command, name: string, { kind, help, fallback, choices }: OptionTable[string]): void {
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

export const OUTPUT_FLAG = ["-o, --output <file>", "file to write: .safetensors, .vec, .txt or .bin"] as const;
