import type { Command } from "commander";
import type { Embedding } from "../../embedding/embedding.js";
import { type LoadOptions, loadOptions } from "../../io/options.js";
import { printable } from "../../wording.js";
import { defineCommand } from "../command.js";
import type { CommonFlags } from "../print.js";
import { printResult } from "../print.js";
import { noteSenses } from "../queries.js";

type Answer = number | string | number[] | string[] | null;
type Measure = (embedding: Embedding, words: string[]) => Answer;

/** A known word is not split, even where it has a space or a hyphen. */
function textVector(embedding: Embedding, parts: string[]): number[] {
  const text = parts.join(" ");
  const isWord = embedding.has(text) || (embedding.metadata.subwords && !text.includes(" "));
  return [...(isWord ? embedding.vector(text) : embedding.meanVector(text))];
}

const MEASURES: [usage: string, summary: string, field: string, measure: Measure][] = [
  [
    "similarity <vectors> <word> <other>",
    "print the cosine of two words",
    "score",
    (embedding, [a, b]) => embedding.similarity(a, b),
  ],
  [
    "distance <vectors> <word> <other>",
    "print the distance between two words",
    "distance",
    (embedding, [a, b]) => embedding.distance(a, b),
  ],
  [
    "rank <vectors> <word> <other>",
    "print the other word's place among a word's neighbours",
    "rank",
    (embedding, [a, b]) => embedding.rank(a, b),
  ],
  [
    "odd-one-out <vectors> <word...>",
    "print the word that fits the others least",
    "odd",
    (embedding, words) => embedding.oddOneOut(words),
  ],
  ["vector <vectors> <text...>", "print a word's vector, or the mean vector of a text", "vector", textVector],
  [
    "wmd <vectors> <text> <other>",
    "print the word mover's distance between two texts",
    "distance",
    (embedding, [a, b]) => embedding.moversDistance(a, b),
  ],
  [
    "depth <vectors> <word>",
    "print a word's distance from the origin",
    "depth",
    (embedding, [word]) => embedding.depth(word),
  ],
  [
    "path <vectors> <node> <other>",
    "print a shortest path between two nodes of a hierarchy",
    "path",
    (embedding, [a, b]) => embedding.path(a, b),
  ],
  [
    "common-ancestor <vectors> <node> <other>",
    "print the lowest common ancestor of two nodes",
    "ancestor",
    (embedding, [a, b]) => embedding.commonAncestor(a, b) ?? null,
  ],
];

function describe(answer: Answer, field: string): string {
  if (answer === null || (Array.isArray(answer) && answer.length === 0)) return "none";
  if (typeof answer === "string") return printable(answer);
  if (typeof answer === "number") return answer.toFixed(field === "rank" ? 0 : 4);
  if (field === "path") return (answer as string[]).map(printable).join("\n");
  // Nine digits hold a float32.
  return (answer as number[])
    .map((value) => (Math.fround(value) === value ? Number(value.toPrecision(9)) : value))
    .join(" ");
}

/** The commands that print one answer. */
export function addMeasures(program: Command): void {
  for (const [usage, summary, field, measure] of MEASURES) {
    const command = defineCommand(program, usage, summary, loadOptions).action(async () => {
      const [path, ...words] = command.args;
      const flags = command.opts<LoadOptions & CommonFlags>();
      const embedding = await (await import("../input.js")).openVectors(path, flags);
      for (const word of words) noteSenses(embedding, word, flags);
      const answer = measure(embedding, words);
      printResult({ words, [field]: answer }, flags, () => describe(answer, field));
    });
  }
}
