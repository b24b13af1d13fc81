import { expect, test } from "vitest";
import { count, Embedding, load, merge, save, train } from "../dist/index.js";
import {
  asText,
  dot,
  gaussians,
  mean,
  randomEmbedding,
  renamed,
  scratch,
  topicPurity,
  topicSentences,
  umekomi,
  uniform,
} from "./support.js";

const truth = randomEmbedding(600, 8);

/** Some of the words, with their axes shifted and mirrored, at another scale, and with noise. */
function run(seed, keeps, noise) {
  const random = uniform(seed);
  const turned = (vector) =>
    gaussians(8, random).map((error, i) => seed * ((i % seed ? 1 : -1) * vector[(i + seed) % 8] + noise * error));
  return Embedding.from(truth.words.filter((_, row) => keeps(row)).map((word) => [word, turned(truth.vector(word))]));
}

const errorOf = (embedding, words) =>
  mean(words.map((word) => Math.abs(embedding.similarity(word, "w1") - truth.similarity(word, "w1"))));

test("rotated parts of one embedding merge into the whole", async () => {
  const { embedding, report } = await merge([2, 3, 4].map((seed) => run(seed, (row) => row % 3 !== seed % 3, 0)));
  expect(embedding.words.toSorted()).toEqual(truth.words.toSorted());
  expect(errorOf(embedding, truth.words)).toBeLessThan(1e-5);
  expect(report.inputs.map(({ agreement }) => agreement)).toEqual(Array(3).fill(expect.closeTo(1, 4)));
});

test("four noisy runs halve the noise", async () => {
  const runs = [2, 3, 4, 5].map((seed) => run(seed, () => true, 0.3));
  expect(errorOf((await merge(runs)).embedding, truth.words)).toBeLessThan(
    0.65 * mean(runs.map((each) => errorOf(each, truth.words))),
  );
});

test.each(["input", "sum"])(
  "counts are added up and weigh the mean, and outputs turn with their inputs: %s",
  async (finalVectors) => {
    const options = { recipe: "word2vec", finalVectors, dim: 10, sample: 0, threads: 1, keepOutputs: true };
    const [large, small] = [
      await train(topicSentences(3000), options),
      await train(topicSentences(60), { ...options, minCount: 1, seed: 2 }),
    ];
    const { embedding } = await merge([small, large]);
    expect(embedding.count("t0w0")).toBe(large.count("t0w0") + small.count("t0w0"));
    expect(topicPurity(embedding)).toBe(1);
    const inputOf = (model, word) =>
      model.vector(word).map((value, i) => value - (finalVectors === "sum" ? model.outputVector(word)[i] : 0));
    const score = (model) => dot(inputOf(model, "t0w0"), model.outputVector("t1w0"));
    expect(score(embedding) / score(large)).toBeCloseTo(1, 0);
  },
);

test("from one start, steps that differ add up and steps that agree do not", async () => {
  const of = (a, b) => Embedding.from(Object.entries({ a, b }));
  const { embedding } = await merge([of([2, 1], [3, 1]), of([1, 2], [3, 1])], { from: of([1, 1], [1, 1]) });
  expect([...embedding.vector("a"), ...embedding.vector("b")]).toEqual([2, 2, 3, 1]);
});

test("inputs in different spaces, or with too few shared words, are refused", async () => {
  await expect(merge([truth, randomEmbedding(600, 9)])).rejects.toThrow(/8 dimensions.*in 9.*align/);
  await expect(merge([truth, renamed(truth, (word, row) => (row < 5 ? word : `x${word}`))])).rejects.toThrow(
    /input 2 shares 5 words/,
  );
});

test("the steps of a cluster work through pipes, and an empty shard is harmless", async () => {
  const { file } = scratch();
  const sentences = topicSentences(4000).map((tokens, index) => (index % 50 ? tokens : [...tokens, "#", '"']));
  const shards = [asText(sentences.slice(0, 2000)), "\n", asText(sentences.slice(2000))];
  const counts = shards.map((input) => umekomi(["count"], { input }).stdout).join("");
  const vocabulary = umekomi(["count", "--combine", "--min-count", "5"], { input: counts }).stdout;
  expect(vocabulary).toBe((await count(sentences)).map((entry) => `${entry.join("\t")}\n`).join(""));
  const args = [
    "train",
    "-",
    "-o",
    "-",
    "--allow-empty",
    "--vocabulary",
    file("vocabulary", vocabulary),
    "--dim",
    "10",
    "--sample",
    "0",
  ];
  const parts = shards.map((input, index) =>
    file(`part-${index}`, umekomi(args, { input: Buffer.from(input), encoding: "buffer" }).stdout),
  );
  expect(umekomi(["merge", ...parts, "-o", file("merged.safetensors")]).status).toBe(0);
  const merged = await load(file("merged.safetensors"));
  expect([merged.size, merged.count("#"), merged.count('"')]).toEqual([202, 80, 80]);
  expect(topicPurity(merged)).toBeGreaterThan(0.97);
});

test("shards that are given one vocabulary start each word from the same vector", async () => {
  const options = { dim: 6, lr: 1e-12, sample: 0, vocabulary: ["a", "b", "c"] };
  const [first, second] = [await train(["a b c a"], options), await train(["c c b"], options)];
  expect(first.vector("b")).toEqual(second.vector("b"));
});

test("missing Spark or Java says what to install", async () => {
  const { folder, file } = scratch();
  await save(truth, file("old.bin"));
  const { stderr } = umekomi(["spark", "corpus", "-o", file("old.bin")], { env: { PATH: folder } });
  expect(stderr).toMatch(/Install Java/);
  expect(
    umekomi(["spark", "corpus", "-o", file("old.bin")], { env: { ...process.env, SPARK_HOME: folder } }).stderr,
  ).toMatch(/Install (Spark|Java)/);
});
