import type { Command } from "commander";
import type { Embedding, Neighbor } from "../../embedding/embedding.js";
import { type BatchOptions, batchOptions } from "../../embedding/options.js";
import { InputError, OptionError } from "../../errors.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { CSV_FLAG, defineCommand, libraryOptions } from "../command.js";
import { reportFailure } from "../exit.js";
import type { CommonFlags } from "../print.js";
import { neighborBlock, print, printCsv, printJson } from "../print.js";
import { noteSenses, typedLines } from "../queries.js";

type Flags = BatchOptions & LoadOptions & CommonFlags & { vector?: string };
type List = keyof typeof LISTS;

const LISTS = {
  similar: "list the nearest words",
  ancestors: "list a node's ancestors, from its parents up",
  descendants: "list a node's descendants, from its children down",
};

/** Up to two queries are answered sooner from the file itself than by loading it. */
const isFew = (words: string[], { vector }: Flags) => [1, 2].includes(words.length + Number(vector !== undefined));

/** One unknown word does not hold up the others. */
function isAnswerable(embedding: Embedding, word: string): boolean {
  try {
    return Boolean(embedding.vector(word));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reportFailure(error);
    return false;
  }
}

async function* answers(list: List, embedding: Embedding, words: string[], flags: Flags) {
  const { top, among, threads, vector } = flags;
  if (vector !== undefined)
    yield [
      {
        word: vector,
        neighbors: embedding.similar(
          vector
            .split(/[\s,[\]]+/)
            .filter(Boolean)
            .map(Number),
          { top, among },
        ),
      },
    ];
  for await (const batch of words.length > 0 || vector !== undefined ? [words] : typedLines(flags, "one word")) {
    const asked = batch
      .map((typed) => (typed === typed.trim() || embedding.vocabulary.find(typed) !== undefined ? typed : typed.trim()))
      .filter((word) => (word !== "" || words.length > 0) && isAnswerable(embedding, word));
    for (const word of asked) noteSenses(embedding, word, flags);
    const isBatch = list === "similar" && !isFew(words, flags);
    const found = isBatch
      ? await embedding.similarBatch(asked, { top, among, threads })
      : asked.map((word) => embedding[list](word, { top, among }));
    yield asked.map((word, index) => ({ word, neighbors: found[index] }));
  }
}

async function run(list: List, path: string, words: string[], flags: Flags): Promise<void> {
  libraryOptions(batchOptions, flags);
  if (path === "-" && words.length === 0 && flags.vector === undefined)
    throw new OptionError("Standard input cannot hold both the vectors and the queries. Name the words.", {
      code: "CONFLICTING_OPTIONS",
    });
  const embedding = await (await import("../input.js"))[isFew(words, flags) ? "openVectors" : "loadVectors"](
    path,
    flags,
  );
  const batches: { word: string; neighbors: Neighbor[] }[][] = [];
  for await (const batch of answers(list, embedding, words, flags)) {
    if (flags.json || flags.csv) batches.push(batch);
    else if (batch.length > 0) print(batch.map(neighborBlock).join("\n"));
  }
  if (flags.json) printJson(batches.flat());
  else if (flags.csv)
    await printCsv(
      batches.flat().flatMap(({ word: query, neighbors }) =>
        neighbors.map(({ word, score, added = false }) => ({
          query,
          word,
          score,
          ...(embedding.metadata.provenance && { added }),
        })),
      ),
    );
}

/** The commands that list words for each word given. */
export function addNeighbors(program: Command): void {
  for (const list of Object.keys(LISTS) as List[]) {
    const summary = `${LISTS[list]}; with no word, read one a line from standard input`;
    const command = defineCommand(program, `${list} <vectors> [word...]`, summary, { ...batchOptions, ...loadOptions })
      .option(...CSV_FLAG)
      .action((path, words, flags) => run(list, path, words, flags));
    if (list === "similar")
      command.option("--vector <numbers>", "a vector as the query, with commas or spaces between its numbers");
  }
}
