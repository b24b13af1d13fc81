import type { Command } from "commander";
import type { Neighbor } from "../embedding/embedding.js";
import { type QueryOptions, queryOptions } from "../embedding/options.js";
import { InputError, OptionError } from "../errors.js";
import { type LoadOptions, loadOptions } from "../formats/options.js";
import { pickOptions, resolveOptions } from "../options.js";
import { type CommonFlags, defineCommand } from "./command.js";
import { reportFailure } from "./exit.js";
import { neighborLines, printable, printJson } from "./print.js";

async function* typedWords(): AsyncGenerator<string> {
  const { createInterface } = await import("node:readline");
  if (process.stdin.isTTY) console.error("Type one word a line. Ctrl-D ends.");
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) yield line;
}

const LISTS = {
  similar: "list the nearest words",
  ancestors: "list the likely ancestors in a hyperbolic embedding",
  descendants: "list the likely descendants in a hyperbolic embedding",
};

async function run(
  list: keyof typeof LISTS,
  path: string,
  words: string[],
  flags: QueryOptions & LoadOptions & CommonFlags,
): Promise<void> {
  const options = resolveOptions(queryOptions, pickOptions(queryOptions, flags));
  if (path === "-" && words.length === 0)
    throw new OptionError("Standard input cannot hold both the vectors and the queries. Name the words.");
  const { loadVectors } = await import("./files.js");
  const embedding = await loadVectors(path, flags);
  const results: { word: string; neighbors: Neighbor[] }[] = [];
  for await (const typed of words.length > 0 ? words : typedWords()) {
    const word = embedding.has(typed) ? typed : typed.trim();
    if (word === "" && words.length === 0) continue;
    try {
      const neighbors = embedding[list](word, options);
      if (flags.json) results.push({ word, neighbors });
      else console.log(`${printable(word)}\n${neighborLines(neighbors) || "  none"}`);
    } catch (error) {
      // One unknown word does not hold up the others.
      if (!(error instanceof InputError)) throw error;
      reportFailure(error);
    }
  }
  if (flags.json) printJson(results);
}

/** The commands that list words for each word given. */
export function addNeighbors(program: Command): void {
  for (const list of Object.keys(LISTS) as (keyof typeof LISTS)[]) {
    const summary = `${LISTS[list]}; with no word, read one a line from standard input`;
    defineCommand(program, `${list} <vectors> [word...]`, summary, { ...queryOptions, ...loadOptions }).action(
      (path, words, flags) => run(list, path, words, flags),
    );
  }
}
