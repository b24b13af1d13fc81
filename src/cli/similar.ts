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

async function run(path: string, words: string[], flags: QueryOptions & LoadOptions & CommonFlags): Promise<void> {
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
      const neighbors = embedding.similar(word, options);
      if (flags.json) results.push({ word, neighbors });
      else console.log(`${printable(word)}\n${neighborLines(neighbors)}`);
    } catch (error) {
      // One unknown word does not hold up the others.
      if (!(error instanceof InputError)) throw error;
      reportFailure(error);
    }
  }
  if (flags.json) printJson(results);
}

export function addSimilar(program: Command): void {
  const summary = "list the nearest words; with no word, read one a line from standard input";
  defineCommand(program, "similar <vectors> [word...]", summary, { ...queryOptions, ...loadOptions }).action(run);
}
