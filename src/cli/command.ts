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

/** Adds a command whose flags are the options of the library. Defaults and checks stay the library's. */
export function defineCommand(program: Command, usage: string, summary: string, options: OptionTable): Command {
  const command = program.command(usage).description(summary);
  for (const [name, { kind, help, fallback, choices }] of Object.entries(options)) {
    const value = kind === "flag" ? "" : kind === "number" ? " <n>" : choices ? " <name>" : " <text>";
    const notes = [choices?.join(", "), kind !== "flag" && fallback !== undefined && `default: ${fallback}`].filter(
      Boolean,
    );
    const option = new Option(flagName(name) + value, notes.length > 0 ? `${help} (${notes.join("; ")})` : help);
    command.addOption(kind === "number" ? option.argParser(toNumber) : option);
  }
  return command.option("--json", "print the result as JSON").option("--quiet", "print no progress or notices");
}

export const OUTPUT_FLAG = ["-o, --output <file>", "file to write: .safetensors, .vec, .txt or .bin"] as const;
