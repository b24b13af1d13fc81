import type { Command } from "commander";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "../formats/options.js";
import { type CommonFlags, defineCommand } from "./command.js";
import { printJson } from "./print.js";

async function run(input: string, output: string, flags: LoadOptions & SaveOptions & CommonFlags): Promise<void> {
  const { loadVectors, prepareOutput } = await import("./files.js");
  const write = await prepareOutput(output, flags);
  const embedding = await loadVectors(input, flags);
  await write(embedding);
  if (flags.json) printJson({ output, words: embedding.size, dim: embedding.dim });
}

export function addConvert(program: Command): void {
  const summary = "rewrite a vector file in the format that the output's extension names";
  defineCommand(program, "convert <in> <out>", summary, { ...loadOptions, ...saveOptions }).action(run);
}
