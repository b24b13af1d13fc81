import type { Command } from "commander";
import { type SparkOptions, sparkOptions } from "../../cluster/options.js";
import { type SaveOptions, saveOptions } from "../../io/options.js";
import { defineCommand, libraryOptions, OUTPUT_FLAG } from "../command.js";
import type { CommonFlags } from "../print.js";
import { printJson } from "../print.js";

async function run(
  paths: string[],
  flags: SparkOptions & SaveOptions & CommonFlags & { output: string },
): Promise<void> {
  const options = libraryOptions(sparkOptions, flags);
  const { firstInterrupt, prepareVectors } = await import("../output.js");
  const { write } = await prepareVectors(flags.output, flags);
  const { trainOnSpark } = await import("../../cluster/spark.js");
  const embedding = await trainOnSpark({ paths }, { ...options, signal: firstInterrupt() });
  await write(embedding);
  if (flags.json) printJson({ output: flags.output, words: embedding.size, dim: embedding.dim });
}

export function addSpark(program: Command): void {
  defineCommand(program, "spark <corpus...>", "train in shards on Apache Spark, and merge them", {
    ...sparkOptions,
    ...saveOptions,
  })
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
}
