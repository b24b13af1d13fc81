// Trains 3,000,000 words at 300 dimensions, whose tables are over 4 GiB. It needs 9 GB of RAM and 4 GB of disk.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Embedding, load } from "../dist/index.js";
import { Random } from "../dist/math/random.js";
import { measure, printMachine, scratch, umekomi } from "./process.js";

const [WORDS, TOPICS, COMMON] = [3_000_000, 100, 2000];
const [corpus, output] = [join(scratch, "corpus.txt"), join(scratch, "vectors.safetensors")];
const random = new Random(1);
// Words of one topic have the same number modulo 100. Each rare word stands among common ones of its topic.
const commonWord = (word) => `w${(word % TOPICS) + TOPICS * random.below(COMMON / TOPICS)}`;
for (let first = 0; first < WORDS; first += 1e5) {
  const line = (word) => `${commonWord(word)} ${commonWord(word)} w${word} ${commonWord(word)} ${commonWord(word)}\n`;
  appendFileSync(corpus, Array.from({ length: 1e5 }, (_, index) => line(first + index)).join(""));
}

printMachine();
const flags = ["--dim", 300, "--min-count", 1, "--epochs", 2, "--sample", 0, "--final-vectors", "input"];
const { seconds, megabytes } = measure(umekomi("train", corpus, "-o", output, ...flags));
const embedding = await load(output);
assert.equal(embedding.size, WORDS);
const topicOf = (word) => word.slice(1) % TOPICS;
const common = Embedding.from(embedding.words.slice(0, COMMON).map((word) => [word, embedding.vector(word)]));
const shareRight = (words) =>
  words.filter((word) => topicOf(common.similar(embedding.vector(word), { top: 1 })[0].word) === topicOf(word)).length /
  words.length;
console.log(`${seconds.toFixed(0)} s, peak ${megabytes.toFixed(0)} MB.`);
console.log(
  `Rare words nearest to their topic, in the first rows: ${shareRight(embedding.words.slice(1e5, 1e5 + 200))}`,
);
console.log(`In the last rows, which lay outside the kernel's memory: ${shareRight(embedding.words.slice(-200))}`);
