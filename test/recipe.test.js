import { describe, expect, test } from "vitest";
import { Embedding, load, merge, save, train } from "../dist/index.js";
import { Schedule, spansOf } from "../dist/train/engine/schedule.js";
import { resolveTrainOptions } from "../dist/train/words/options.js";
import { completeRecipe } from "../dist/train/words/recipe.js";
import { asText, cosine, mean, rowsOf, scratch, topicPurity, topicSentences, umekomi } from "./support.js";

const sentences = topicSentences(2000);
const quick = { dim: 12, threads: 1 };
const recipeFor = (tokens, options = {}) => completeRecipe(resolveTrainOptions(options), tokens);
const near = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 4)));

describe("the defaults", () => {
  test("give a larger corpus no more epochs, no higher rate and no less thinning", () => {
    const recipes = [10, 1e4, 1e6, 1e8, 1e12].map((tokens) => recipeFor(tokens));
    for (const name of ["epochs", "lr", "sample"]) {
      const values = recipes.map((recipe) => recipe[name]);
      expect(values).toEqual(values.toSorted((a, b) => b - a));
      expect(values[0]).toBeGreaterThan(values[4]);
    }
  });

  test("are word2vec's with that recipe, at any size", async () => {
    const numbers = { epochs: 5, lr: 0.025, sample: 1e-3, finalVectors: "input" };
    expect(recipeFor(1e9, { recipe: "word2vec", model: "cbow" })).toMatchObject({ ...numbers, lr: 0.05 });
    expect(rowsOf(await train(sentences, { ...quick, recipe: "word2vec" }))).toEqual(
      rowsOf(await train(sentences, { ...quick, ...numbers })),
    );
  });

  test("are printed as the flags that repeat the run, and flags that are given are left out", async () => {
    const { file } = scratch();
    const run = (name, ...flags) =>
      umekomi(["train", file("text", asText(sentences)), "-o", file(name), "--dim", "8", "--threads", "1", ...flags]);
    const [, chosen] = /chose (.*)\./.exec(run("a.vec", "--epochs", "3").stderr);
    expect(chosen).toMatch(/^--lr \S+ --sample \S+ --final-vectors sum$/);
    expect(run("b.vec", "--epochs", "3", ...chosen.split(" ")).stderr).not.toMatch(/chose/);
    expect(rowsOf(await load(file("b.vec")))).toEqual(rowsOf(await load(file("a.vec"))));
  });

  test.each([{ loss: "hierarchical" }, { subwords: "2-3", buckets: 500 }, { space: "poincare" }])(
    "leave the input vectors alone with %j, where a sum is refused",
    (options) => {
      expect(recipeFor(1e6, options).finalVectors).toBe("input");
      expect(() => recipeFor(1e6, { ...options, finalVectors: "sum" })).toThrow(/needs negative sampling/);
    },
  );

  test("do not diverge from vectors of any length", async () => {
    const base = await train(sentences, quick);
    const long = Embedding.from(base.words.map((word) => [word, base.vector(word).map((value) => 20 * value)]));
    for (const freeze of [false, true])
      expect(topicPurity(await train(sentences, { from: long, freeze, threads: 1 }))).toBeGreaterThan(0.95);
  });
});

test("the mean rate is that of gensim's eight threads, which each count their own part of an epoch", () => {
  for (const epochs of [2, 3, 5]) {
    const schedule = new Schedule({ length: 1e6, workPerId: 1, spanLength: 100 }, 1, { epochs, lr: 1, minLr: 0 });
    const rates = Array.from({ length: epochs }, (_, epoch) =>
      spansOf(schedule.turns(epoch, 0)).map(({ rate }) => rate),
    );
    const gensim = Array.from({ length: epochs }, (_, epoch) => 1 - (epoch + 1 / 16) / epochs);
    expect(mean(rates.flat())).toBeCloseTo(mean(gensim), 3);
    expect(rates.flat().at(-1)).toBeCloseTo(0, 2);
  }
});

describe("the sum of input and output vectors", async () => {
  const options = { ...quick, epochs: 4, lr: 0.05, sample: 0, keepOutputs: true };
  const [summed, plain] = [
    await train(sentences, options),
    await train(sentences, { ...options, finalVectors: "input" }),
  ];
  const sumsOf = (model) =>
    model.words.map((word) => [...model.vector(word)].map((value, i) => value + model.outputVector(word)[i]));
  const more = topicSentences(300, { topics: 3, words: 30 });

  test("is what it says, whether or not the outputs are kept", async () => {
    expect(rowsOf(summed)).toEqual(near(sumsOf(plain)));
    expect(rowsOf(await train(sentences, { ...options, keepOutputs: false }))).toEqual(rowsOf(summed));
  });

  test("goes on from a file as the input vectors do", async () => {
    const path = scratch().file("old.safetensors");
    await save(summed, path);
    const update = (from) => train(more, { from, threads: 1, epochs: 1, lr: 0.02, sample: 0 });
    const [actual, expected] = [rowsOf(await update(path)), sumsOf(await update(plain))];
    expect(Math.min(...actual.map((row, index) => cosine(row, expected[index])))).toBeGreaterThan(0.999);
  });

  test("stays as it is when frozen, with its outputs", async () => {
    const updated = await train(more, { from: summed, freeze: true, threads: 1 });
    expect(rowsOf(updated).slice(0, summed.size)).toEqual(rowsOf(summed));
    expect(updated.outputVector("t0w0")).toEqual(summed.outputVector("t0w0"));
    expect(topicPurity(updated)).toBeGreaterThan(0.95);
  });

  test("is kept by a merge, also with input vectors", async () => {
    const { embedding } = await merge([summed, plain]);
    expect(
      Math.min(...summed.words.map((word) => cosine(embedding.vector(word), summed.vector(word)))),
    ).toBeGreaterThan(0.999);
  });

  test("cannot be changed by an update, which leaves some words alone", async () => {
    await expect(train(more, { from: plain, finalVectors: "sum" })).rejects.toThrow(/has `finalVectors: "input"`/);
  });
});
