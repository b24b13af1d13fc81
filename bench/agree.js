// Checks that gensim and umekomi read each other's files to the bit, and give the same scores for the same vectors.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Command } from "commander";
import { evaluate, load, save } from "../dist/index.js";
import { measure, python, scratch } from "./process.js";

const [data, path] = new Command("bench/agree.js")
  .argument("<data>", "folder with evaluation/")
  .argument("<vectors>", "English vectors")
  .parse().args;
const [analogies, ...pairFiles] = ["questions-words.txt", "wordsim353.tsv", "simlex999.txt"].map((file) =>
  join(data, "evaluation", file),
);

const embedding = await load(path);
for (const file of ["ours.bin", "ours.vec", "ours.safetensors"]) await save(embedding, join(scratch, file));
await save(embedding, join(scratch, "ours.glove"), { format: "glove" });
const theirs = JSON.parse(measure(python("gensim_agree.py", scratch, analogies, ...pairFiles)).stdout);
console.log("gensim and safetensors read our four formats with the same values.");

for (const file of ["theirs.bin", "theirs.vec", "theirs.glove"]) {
  const again = await load(join(scratch, file));
  assert.deepEqual(again.words, embedding.words);
  for (const word of embedding.words) assert.deepEqual(again.vector(word), embedding.vector(word));
}
console.log("We read gensim's three formats with the same values.");

const { sections } = (await evaluate(embedding, { analogies, restrict: 30000 })).analogies;
assert.deepEqual(
  sections.map(({ correct, covered }) => [correct, covered]),
  theirs.sections,
);
for (const [index, similarity] of pairFiles.entries()) {
  const { pearson, spearman } = (await evaluate(embedding, { similarity })).similarity;
  assert(Math.abs(pearson - theirs.pairs[index][0]) < 1e-5 && Math.abs(spearman - theirs.pairs[index][1]) < 1e-4);
}
assert.deepEqual(
  embedding.analogy("king - man + woman").map(({ word }) => word),
  theirs.neighbors,
);
console.log("Analogies agree in every section, and so do the correlations and the neighbours.");
