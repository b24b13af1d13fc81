import type { Command } from "commander";
import type { Embedding } from "../../embedding/embedding.js";
import { layoutOptions } from "../../graph/options.js";
import { type SaveOptions, saveOptions } from "../../io/options.js";
import { decodingOptions, type Given } from "../../options.js";
import { type PlaceOptions, placeOptions } from "../../place/options.js";
import { CSV_FLAG, defineCommand, libraryOptions } from "../command.js";
import { type CommonFlags, neighborBlock, noticePrinter, percent, printCsv, printResult } from "../print.js";
import { typedLines } from "../queries.js";

const readingOptions = { ...layoutOptions, ...decodingOptions };

type Flags = PlaceOptions &
  Given<typeof readingOptions> &
  SaveOptions &
  CommonFlags & { vectors: string; output?: string };

/** From the file that `hierarchy` wrote, or from the edges themselves. */
async function openHierarchy(path: string, flags: Flags): Promise<Embedding> {
  const { openUnpacked } = await import("../../text/corpus/folders.js");
  const { reader, head } = await openUnpacked(path);
  await reader.close();
  if ((await import("../../io/reading/is-vector-file.js")).isVectorFile(head))
    return (await import("../input.js")).loadVectors(path, { quiet: flags.quiet });
  const { hierarchy } = await import("../../train/hierarchy/hierarchy.js");
  return (await hierarchy(path, libraryOptions(readingOptions, flags))).embedding;
}

async function run(path: string, given: string[], flags: Flags): Promise<void> {
  const [options, say] = [libraryOptions(placeOptions, flags), noticePrinter(flags)];
  const output = flags.output && (await (await import("../output.js")).prepareVectors(flags.output, flags));
  const tree = await openHierarchy(path, flags);
  const vectors = await (await import("../input.js")).loadVectors(flags.vectors, { quiet: flags.quiet });
  const names = [...given];
  if (given.length === 0)
    for await (const lines of typedLines(flags, "one name"))
      for (const line of lines) if (line.trim()) names.push(line.trim());
  const { placements, edges, test } = await (await import("../../place/place.js")).place(tree, names, {
    ...options,
    vectors,
  });
  if (output) {
    const { hierarchy } = await import("../../train/hierarchy/hierarchy.js");
    await output.write(edges.length > 0 ? (await hierarchy(edges, { into: tree })).embedding : tree);
  }
  if (flags.csv)
    await printCsv(
      placements.flatMap(({ word: name, neighbors }) =>
        neighbors.map(({ word: parent, score }) => ({ name, parent, score })),
      ),
    );
  else printResult(placements, flags, () => placements.map(neighborBlock).join("\n"));
  say(
    test
      ? `Of ${test.leaves} hidden leaves of this hierarchy, ${percent(test.first, 0)} got their own parent first, and ${percent(test.amongFive, 0)} among the first five. Their first scores had a mean of ${test.meanScore.toFixed(2)}.`
      : "The hierarchy has under 50 leaves, which is too few to test on, so the scores are rough.",
  );
}

export function addPlace(program: Command): void {
  const summary =
    "find the likeliest parents of new names in a hierarchy; with no name, read one a line from standard input";
  defineCommand(program, "place <hierarchy> [name...]", summary, { ...placeOptions, ...readingOptions, ...saveOptions })
    .requiredOption("--vectors <file>", "word vectors in the names' language")
    .option("-o, --output <file>", "write the hierarchy with each new name under its best parent")
    .option(...CSV_FLAG)
    .action(run);
}
