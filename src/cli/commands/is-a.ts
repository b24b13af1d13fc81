import type { Command } from "commander";
import type { Embedding } from "../../embedding/embedding.js";
import { malformed, OptionError } from "../../errors.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { counted, printable, quoted } from "../../wording.js";
import { defineCommand } from "../command.js";
import { type CommonFlags, noticePrinter, print, printJson, printResult } from "../print.js";
import { noteSenses, typedLines } from "../queries.js";

type Flags = LoadOptions & CommonFlags;

/** Every pair gets its line, so a pair with an unknown word gets the lowest score. */
async function scorePairs(embedding: Embedding, flags: Flags): Promise<void> {
  const all: { words: string[]; score: number }[][] = [];
  const unknown: string[] = [];
  let line = 0;
  const scoreOf = (text: string) => {
    line++;
    if (!text.trim()) return [];
    const words = text.split("\t", 2).map((word) => word.trim());
    if (!words[0] || !words[1])
      throw malformed({ path: "standard input", line }, `${quoted(text)} is not two words with a tab between.`);
    const missing = words.find((word) => !embedding.has(word));
    if (missing !== undefined) unknown.push(missing);
    return { words, score: missing === undefined ? embedding.isA(words[0], words[1]) : 0 };
  };
  for await (const lines of typedLines(flags, "a word, a tab and its ancestor on")) {
    const scored = lines.flatMap(scoreOf);
    if (flags.json) all.push(scored);
    else if (scored.length > 0)
      await print(scored.map(({ words, score }) => [...words.map(printable), score.toFixed(6)].join("\t")).join("\n"));
  }
  if (unknown.length > 0)
    noticePrinter(flags)(
      `${counted(unknown.length, "pair")} got 0 for a word that is unknown or ambiguous, such as ${quoted(unknown[0])}.`,
    );
  if (flags.json) await printJson(all.flat());
}

async function run(path: string, word: string | undefined, ancestor: string | undefined, flags: Flags): Promise<void> {
  if ((word === undefined) !== (ancestor === undefined) || (word === undefined && path === "-"))
    throw new OptionError("Give two words, or give none and put the pairs on standard input.", {
      code: "MISSING_OPTION",
    });
  const { loadVectors, openVectors } = await import("../input.js");
  if (word === undefined || ancestor === undefined) return scorePairs(await loadVectors(path, flags), flags);
  const embedding = await openVectors(path, flags);
  for (const name of [word, ancestor]) noteSenses(embedding, name, flags);
  const score = embedding.isA(word, ancestor);
  printResult({ words: [word, ancestor], score }, flags, () => score.toFixed(4));
}

export function addIsA(program: Command): void {
  const summary =
    "print how surely a word is a kind of another, from 0 to 1; with no words, read a tab-separated pair a line";
  defineCommand(program, "is-a <vectors> [word] [ancestor]", summary, loadOptions).action(run);
}
