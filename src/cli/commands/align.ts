import type { Command } from "commander";
import type { Alignment } from "../../align/align.js";
import { alignOptions } from "../../align/options.js";
import { type BatchOptions, translateOptions } from "../../embedding/options.js";
import { OptionError } from "../../errors.js";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "../../io/options.js";
import type { Given } from "../../options.js";
import { counted } from "../../wording.js";
import { defineCommand, libraryOptions, OUTPUT_FLAG } from "../command.js";
import type { CommonFlags } from "../print.js";
import { neighborBlock, printJson, printResult } from "../print.js";
import { qualityTable } from "../quality.js";

type Flags = Given<typeof alignOptions> &
  LoadOptions &
  SaveOptions &
  CommonFlags & { output: string; map?: string; saveMap?: string };

function describe({ pairs, method, heldOut, csls, refinement }: Alignment["report"]): string {
  const refined = refinement?.rounds
    ? ` ${counted(refinement.rounds, "round")} of refinement added ${counted(refinement.pairs, "pair")}.`
    : "";
  const retrieval = csls
    ? `\nWith CSLS: P@1 ${csls.precisionAt1.toFixed(3)}, P@10 ${csls.precisionAt10.toFixed(3)}.`
    : "";
  return `Fitted on ${counted(pairs, "pair")}. Method: ${method}.${refined}\n${qualityTable(heldOut)}${retrieval}`;
}

async function run(sourcePath: string, targetPath: string | undefined, flags: Flags): Promise<void> {
  const options = libraryOptions(alignOptions, flags);
  const { output, map: mapPath, saveMap } = flags;
  if (Boolean(targetPath) === Boolean(mapPath))
    throw new OptionError("Give a target to learn a map from, or --map to apply a saved one.", {
      code: "CONFLICTING_OPTIONS",
    });
  if (saveMap && mapPath)
    throw new OptionError("--save-map needs a target to learn the map from.", { code: "CONFLICTING_OPTIONS" });
  const { claimFile, finishWriting, prepareVectors } = await import("../output.js");
  const { loadAll } = await import("../input.js");
  const { check, write } = await prepareVectors(output, flags);
  if (saveMap) await claimFile(saveMap, flags);
  const saved = mapPath && (await (await import("../../align/space-map.js")).SpaceMap.load(mapPath));
  const [source, target] = await loadAll([sourcePath, targetPath ?? []].flat(), flags, Boolean(flags.dictionary));
  const { space } = saved || target;
  check({ space, words: source.words, subwords: space === "euclidean" ? source.metadata.subwords?.rule : undefined });
  if (saved) {
    await write(await saved.apply(source, { threads: flags.threads, onNotice: options.onNotice }));
    if (flags.json) printJson({ output, words: source.size });
    return;
  }
  const { embedding, map, report } = await (await import("../../align/align.js")).align(source, target, options);
  await write(embedding);
  if (saveMap) await finishWriting(saveMap, flags, (signal) => map.save(saveMap, { signal }));
  printResult(report, flags, () => describe(report));
}

async function runTranslate(
  alignedPath: string,
  targetPath: string,
  words: string[],
  flags: BatchOptions & LoadOptions & CommonFlags,
) {
  const options = libraryOptions(translateOptions, flags);
  const [aligned, target] = await (await import("../input.js")).loadAll([alignedPath, targetPath], flags);
  const found = await (await import("../../align/translate.js")).translate(aligned, target, words, options);
  const results = words.map((word, index) => ({ word, neighbors: found[index] }));
  printResult(results, flags, () => results.map(neighborBlock).join("\n"));
}

export function addAlign(program: Command): void {
  defineCommand(program, "align <source> [target]", "move a whole embedding into the space of another", {
    ...alignOptions,
    ...loadOptions,
    ...saveOptions,
  })
    .option("--save-map <file>", "also write the map")
    .option("--map <file>", "apply a saved map, in place of learning one from a target")
    .requiredOption(...OUTPUT_FLAG)
    .action(run);
  const summary = "list the target's best matches for words of an aligned embedding, by CSLS";
  defineCommand(program, "translate <aligned> <target> <word...>", summary, {
    ...translateOptions,
    ...loadOptions,
  }).action(runTranslate);
}
