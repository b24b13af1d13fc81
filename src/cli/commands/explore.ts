import { basename } from "node:path";
import type { Command } from "commander";
import { type ExploreOptions, exploreOptions, type PlotOptions, plotOptions } from "../../explorer/options.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { defineCommand, libraryOptions } from "../command.js";
import type { CommonFlags } from "../print.js";
import { noticePrinter, printJson, printResult } from "../print.js";

async function runExplore(paths: string[], flags: ExploreOptions & LoadOptions & CommonFlags): Promise<void> {
  const options = libraryOptions(exploreOptions, flags);
  const embeddings = await (await import("../input.js")).loadAll(paths, flags);
  const { url } = await (await import("../../explorer/server/explore.js")).explore(embeddings, {
    ...options,
    names: paths.map((path) => basename(path)),
  });
  printResult({ url }, flags, () => url);
  noticePrinter(flags)("Open that address in a browser. Ctrl-C ends the server.");
}

async function runPlot(
  path: string,
  flags: PlotOptions & LoadOptions & CommonFlags & { output: string },
): Promise<void> {
  const options = libraryOptions(plotOptions, flags);
  const write = await (await import("../output.js")).preparePicture(flags.output, flags);
  const embedding = await (await import("../input.js")).loadVectors(path, flags);
  await write(await (await import("../../explorer/plot.js")).plot(embedding, options));
  if (flags.json) printJson({ output: flags.output });
}

export function addExplore(program: Command): void {
  defineCommand(program, "explore <vectors...>", "look at embeddings in the browser", {
    ...exploreOptions,
    ...loadOptions,
  }).action(runExplore);
  defineCommand(program, "plot <vectors>", "draw the map of an embedding, or the disk of a hyperbolic one", {
    ...plotOptions,
    ...loadOptions,
  })
    .requiredOption("-o, --output <file>", "SVG file to write")
    .action(runPlot);
}
