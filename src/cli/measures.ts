import type { Command } from "commander";
import type { Embedding } from "../embedding/embedding.js";
import { type LoadOptions, loadOptions } from "../formats/options.js";
import { type CommonFlags, defineCommand } from "./command.js";
import { printResult } from "./print.js";

type Measure = (embedding: Embedding, word: string, other: string) => number;

const MEASURES: [usage: string, summary: string, field: string, measure: Measure][] = [
  [
    "distance <vectors> <word> <other>",
    "print the distance between two words",
    "distance",
    (embedding, a, b) => embedding.distance(a, b),
  ],
  [
    "depth <vectors> <word>",
    "print a word's distance from the origin",
    "depth",
    (embedding, word) => embedding.depth(word),
  ],
  [
    "is-a <vectors> <word> <ancestor>",
    "print how surely a word is a kind of another, from 0 to 1",
    "score",
    (embedding, a, b) => embedding.isA(a, b),
  ],
];

/** The commands that print one number. */
export function addMeasures(program: Command): void {
  for (const [usage, summary, field, measure] of MEASURES) {
    const command = defineCommand(program, usage, summary, loadOptions).action(async () => {
      const [path, ...words] = command.args;
      const flags = command.opts<LoadOptions & CommonFlags>();
      const { loadVectors } = await import("./files.js");
      const value = measure(await loadVectors(path, flags), words[0], words[1]);
      printResult({ words, [field]: value }, flags, () => value.toFixed(4));
    });
  }
}
