// Checks that gensim and umekomi read each other's files to the bit, and give the same scores for the same vectors.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { evaluate, load, save } from "../dist/index.js";
import { measure, python, scratch } from "./process.js";

const [data, path] = new Command("bench/agree.js")
  .argument("<data>", "folder with evaluation/ and formats/")
  .argument("<vectors>", "English vectors")
  .parse().args;
const [analogies, ...pairFiles] = ["questions-words.txt", "wordsim353.tsv", "simlex999.txt"].map((file) =>
  join(data, "evaluation", file),
);

const embedding = await load(path);
for (const file of ["ours.bin", "ours.vec", "ours.safetensors", "ours.npy", "ours.parquet", "ours.tsv"])
  await save(embedding, join(scratch, file));
await save(embedding, join(scratch, "ours.glove"), { format: "glove" });
const theirs = JSON.parse(measure(python("gensim_agree.py", scratch, analogies, ...pairFiles)).stdout);
console.log("gensim, safetensors, NumPy and pyarrow read our formats with the same values.");

for (const file of ["theirs.bin", "theirs.vec", "theirs.glove", "theirs.parquet"]) {
  const again = await load(join(scratch, file));
  assert.deepEqual(again.words, embedding.words);
  for (const word of embedding.words) assert.deepEqual(again.vector(word), embedding.vector(word));
}
console.log("We read gensim's three formats and pyarrow's with the same values.");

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
assert.deepEqual(
  embedding.analogy("king - man + woman", { method: "mul" }).map(({ word }) => word),
  theirs.cosmul,
);
assert.deepEqual(
  [embedding.rank("paris", "tokyo"), embedding.oddOneOut(["breakfast", "cereal", "dinner", "lunch"])],
  theirs.others,
);
assert(
  Math.abs(
    embedding.moversDistance("the president greets the press", "a leader speaks to media in chicago") - theirs.wmd,
  ) < 1e-6,
);
console.log("Analogies agree in every section, and so do the correlations and every kind of query.");

for (const name of readdirSync(join(data, "formats"), { recursive: true, withFileTypes: true }).filter((entry) =>
  entry.isFile(),
)) {
  const file = join(name.parentPath, name.name);
  const ours = await load(file).catch((error) => error);
  if (ours instanceof Error) assert.equal(ours.name, "InputError");
  else await save(ours, join(scratch, `sample-${name.name}.safetensors`));
  if (ours instanceof Error) console.log(`Refused: ${ours.message.replace(`${data}/`, "").slice(0, 150)}`);
}
console.log(measure(python("gensim_samples.py", join(data, "formats"), scratch)).stdout);
