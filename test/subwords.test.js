import { describe, expect, test } from "vitest";
import { bucketsOf } from "../dist/embedding/subwords.js";
import { expand, load, save, train } from "../dist/index.js";
import { cosine, firstWords, rowsOf, scratch, topicPurity, topicSentences, withRam } from "./support.js";

const sentences = topicSentences(3000);
const quick = { dim: 20, sample: 0, threads: 1 };
const withSubwords = { ...quick, subwords: "2-4", buckets: 5000 };

test("n-grams are whole characters, hashed as fastText does", () => {
  const fnv = (text) =>
    [...new Int8Array(Buffer.from(text))].reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261) >>> 0;
  expect(bucketsOf("猫é", { shortest: 1, longest: 2, buckets: 1000 })).toEqual(
    ["<猫", "猫", "猫é", "é", "é>"].map((ngram) => fnv(ngram) % 1000),
  );
});

test.each([
  ["skipgram", "negative"],
  ["cbow", "negative"],
  ["skipgram", "hierarchical"],
  ["cbow", "hierarchical"],
])("%s with %s loss gives an unseen word the topic that its spelling tells", async (model, loss) => {
  const embedding = await train(sentences, { ...withSubwords, model, loss });
  expect([topicPurity(embedding), embedding.has("t3wxyz")]).toEqual([1, false]);
  expect(embedding.similar("t3wxyz").map(({ word }) => word.slice(0, 2))).toEqual(Array(10).fill("t3"));
});

test.each(["model.safetensors", "model.bin"])("%s keeps known and unknown words", async (name) => {
  const [embedding, path] = [await train(sentences, { ...withSubwords, epochs: 1 }), scratch().file(name)];
  await save(embedding, path);
  const loaded = await load(path);
  for (const word of ["t1w1", "t2wq", "猫"])
    expect([...loaded.vector(word)]).toEqual([...embedding.vector(word)].map((value) => expect.closeTo(value, 5)));
});

test("a subword donor is the last source for the words of a corpus", async () => {
  const [donor, other] = [await train(sentences, withSubwords), await train(sentences, { ...quick, seed: 2 })];
  const known = other.words.at(-1);
  const { embedding } = await expand(firstWords(other, 150), [donor, other], { corpus: [[known, "t5wnew"]] });
  expect([known, "t5wnew"].map((word) => embedding.origin(word).donor)).toEqual(["donor 1", "donor 1 (subwords)"]);
  expect(embedding.similar("t5wnew")[0].word).toMatch(/^t5/);
});

describe.each([
  ["plain", quick],
  ["subword", withSubwords],
])("updating a %s model", (_, options) => {
  const more = topicSentences(1500, { topics: 4 }).map((tokens) => tokens.map((word) => word.replace(/w1$/, "wnew")));

  test.each([false, true])("adds the new words among their topics, with freeze %s", async (freeze) => {
    const from = await train(sentences, { ...options, keepOutputs: true });
    const before = rowsOf(from);
    const updated = await train(more, { from, freeze, sample: 0, threads: 1 });
    expect([updated.words.slice(0, 200), updated.words.slice(200).sort()]).toEqual([
      from.words,
      ["t0wnew", "t1wnew", "t2wnew", "t3wnew"],
    ]);
    expect(updated.similar("t2wnew", { top: 3 }).map(({ word }) => word.slice(0, 2))).toEqual(["t2", "t2", "t2"]);
    const moved = from.words.filter((word) => String(from.vector(word)) !== String(updated.vector(word)));
    expect(new Set(moved.map((word) => word[1]))).toEqual(new Set(freeze ? "" : "0123"));
    expect(updated.count("t0w0")).toBe([...sentences, ...more].flat().filter((word) => word === "t0w0").length);
    expect(rowsOf(from)).toEqual(before);
  });

  test("starts from the old vectors and outputs", async () => {
    const path = scratch().file("old.safetensors");
    const old = await train(sentences, { ...options, keepOutputs: true });
    await save(old, path);
    const updated = await train(more, { from: path, lr: 1e-9 });
    for (const word of ["t0w0", "t3w5"]) {
      expect(cosine(updated.vector(word), old.vector(word))).toBeCloseTo(1, 5);
      expect(cosine(updated.outputVector(word), old.outputVector(word))).toBeCloseTo(1, 5);
    }
  });
});

test("updating without outputs says what happens, and other dimensions are refused", async () => {
  const [from, notices] = [await train(sentences, { ...quick, epochs: 1 }), []];
  await train(sentences, { from, epochs: 1, onNotice: (message) => notices.push(message) });
  expect(notices[0]).toMatch(/no output vectors.*start from zero/);
  await expect(train(sentences, { from, dim: 7 })).rejects.toThrow(/`dim: 20`, not 7/);
});

test("buckets that cannot fit are refused before training", async () => {
  withRam(4e9);
  const words = Array.from({ length: 3000 }, (_, index) => (index * 2654435761).toString(36));
  await expect(train([words], { minCount: 1, dim: 60000, subwords: "3-6" })).rejects.toThrow(
    /buckets.*need.*`buckets`/,
  );
});
