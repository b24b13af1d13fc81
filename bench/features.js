// Phrases against gensim, unknown words against the real fastText, and counting 30 million distinct tokens.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "../dist/index.js";
import { measure, peerProgram, printMachine, python, scratch, startTable, umekomi } from "./process.js";

const data = (name) => join(process.argv[2], name);
const file = (name) => join(scratch, name);
printMachine();

const printRow = startTable("Phrases", "umekomi", "gensim", "Ratio", "Found", "Only one finds");
for (const [scoring, threshold, connectors] of [
  ["word2phrase", 10, ""],
  ["npmi", 0.5, "english"],
]) {
  const flags = ["--scoring", scoring, "--threshold", threshold, "--connectors", connectors, "--json"];
  const ours = measure(umekomi("phrases", data("enwiki.txt"), "-o", file("phrases.tsv"), ...flags));
  const theirs = measure(
    python("gensim_phrases.py", data("enwiki.txt"), file("phrases.json"), scoring, threshold, connectors),
  );
  const expected = new Map(Object.entries(JSON.parse(readFileSync(file("phrases.json")))));
  const found = JSON.parse(ours.stdout);
  const same = found.filter(({ words, score }) => Math.abs(score / expected.get(words.join("_")) - 1) < 1e-9).length;
  const times = [ours, theirs].map(({ seconds }) => `${seconds.toFixed(1)} s`);
  printRow(
    `${scoring} ${connectors}`,
    ...times,
    (theirs.seconds / ours.seconds).toFixed(1),
    found.length,
    found.length + expected.size - 2 * same,
  );
}

measure(
  umekomi("train", data("livedoor"), "--subwords", "1-4", "--buckets", 200000, "--epochs", 1, "-o", file("model.bin")),
);
const model = await load(file("model.bin"));
const words = ["スマホ", "スマホ依存症", "東京スカイツリー駅", "iPhone99", "naïveté", "😀猫"];
const printed = execFileSync(peerProgram("fasttext"), ["print-word-vectors", file("model.bin")], {
  input: words.join(" "),
});
const program = `from gensim.models.fasttext import *; import sys; v = load_facebook_model(sys.argv[1]).wv\nfor w in sys.argv[2:]: print(w, *v[w])`;
for (const output of [printed, execFileSync(peerProgram("python"), ["-c", program, file("model.bin"), ...words])]) {
  for (const [word, ...numbers] of String(output)
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" ")))
    assert(
      model.vector(word).every((value, i) => Math.abs(value - numbers[i]) < 1e-4),
      word,
    );
}
console.log(`\nfastText and gensim print our vectors for ${words.join(", ")}.`);

for (let block = 0; block < 300; block++) {
  const line = (_, index) =>
    `id${(block * 1e5 + index).toString(36)}-token w${index % 1000}${index % 10 === 9 ? "\n" : " "}`;
  appendFileSync(file("distinct.txt"), Array.from({ length: 1e5 }, line).join(""));
}
const { seconds, megabytes } = measure(
  umekomi("train", file("distinct.txt"), "--epochs", 1, "--dim", 10, "-o", file("kept.safetensors")),
);
const kept = await load(file("kept.safetensors"));
assert(kept.size === 1000 && kept.words.every((word) => kept.count(word) === 30000));
console.log(
  `30 million distinct tokens: ${seconds.toFixed(0)} s, ${megabytes.toFixed(0)} MB, and the kept counts are right.`,
);
