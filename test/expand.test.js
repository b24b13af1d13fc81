import { describe, expect, test } from "vitest";
import { Embedding, expand, hierarchy, load, save } from "../dist/index.js";
import {
  cosine,
  firstWords,
  linearView,
  mean,
  randomDag,
  randomEmbedding,
  renamed,
  rowsOf,
  scratch,
  umekomi,
} from "./support.js";

const METHODS = ["auto", "mse", "ridge", "cosine", "procrustes", "whitened", "sharpened", "local"];
const points = randomEmbedding(1500, 12);
const truth = linearView(points, 24, 2, 0.1);
const base = firstWords(truth, 1000);
const donor = linearView(points, 16, 3, 0.1);
const cosinesWithTruth = (embedding, wanted = truth) =>
  wanted.words.slice(1000).map((word) => cosine(embedding.vector(word), wanted.vector(word)));

describe.each([
  [37, 16],
  [16, 37],
])("from %i into %i dimensions", (donorDim, baseDim) => {
  test.each(METHODS)("%s gets back the words that the base lacks", async (method) => {
    const whole = linearView(points, baseDim, 2, 0.1);
    const { embedding, report } = await expand(firstWords(whole, 1000), [linearView(points, donorDim, 3, 0.1)], {
      method,
    });
    expect(report).toMatchObject({ added: 500, size: 1500, donors: [{ shared: 1000, added: 500 }] });
    expect(embedding.words).toEqual(whole.words);
    expect(rowsOf(embedding).slice(0, 1000)).toEqual(rowsOf(whole).slice(0, 1000));
    const found = mean(cosinesWithTruth(embedding, whole));
    expect(found).toBeGreaterThan(method === "auto" ? 0.99 : method === "procrustes" ? 0.8 : 0.9);
    expect(report.donors[0].heldOut.cosine).toBeCloseTo(found, 1);
    expect(Math.abs(report.donors[0].heldOut.lengthRatio - 1)).toBeLessThan(0.1);
  });
});

test("mse recovers an exact affine map", async () => {
  const shifted = Embedding.from(
    rowsOf(linearView(points, 5, 9)).map((vector, row) => [`w${row}`, vector.map((value) => value + 3)]),
  );
  const { embedding } = await expand(firstWords(shifted, 50), points, { method: "mse" });
  expect([...embedding.vector("w55")]).toEqual([...shifted.vector("w55")].map((value) => expect.closeTo(value, 3)));
});

test("the cosine map beats least squares on cosine where a few long vectors mislead that", async () => {
  const wild = linearView(randomEmbedding(1000, 12, 7), 24, 5);
  const spoilt = Embedding.from(
    base.words.map((word, row) => [word, row % 20 ? base.vector(word) : wild.vector(word).map((value) => 20 * value)]),
  );
  const [squared, angular] = await Promise.all(
    ["mse", "cosine"].map(async (method) =>
      mean(cosinesWithTruth((await expand(spoilt, donor, { method })).embedding)),
    ),
  );
  expect(angular).toBeGreaterThan(Math.max(0.99, squared + 0.03));
});

test.each([false, true])("bags differ from one fit and are as good, with replacement %s", async (bagReplacement) => {
  const [single, bagged] = await Promise.all(
    [1, 5].map(async (bags) => (await expand(base, donor, { method: "mse", bags, bagReplacement })).embedding),
  );
  expect(bagged.vector("w1200")).not.toEqual(single.vector("w1200"));
  expect(mean(cosinesWithTruth(bagged))).toBeCloseTo(mean(cosinesWithTruth(single)), 3);
});

test("held-out words take no part in the fit: with as many dimensions as words, they are not recalled", async () => {
  await expect(expand(randomEmbedding(100, 110, 1), randomEmbedding(120, 110, 2), { method: "mse" })).rejects.toThrow(
    /no better than chance/,
  );
});

test("confidence predicts error, filters, and is stored with the donor", async () => {
  // The donor's longer vectors are the noisier ones, among shared and new words alike.
  const noise = randomEmbedding(1500, 16, 11);
  const uneven = Embedding.from(
    donor.words.map((word, row) => [
      word,
      donor.vector(word).map((value, i) => value + (row % 2) * 9 * noise.vector(word)[i]),
    ]),
  );
  const { embedding, report } = await expand(base, uneven, { names: ["news"] });
  const [clean, noisy] = [0, 1].map((odd) =>
    mean(
      truth.words
        .slice(1000)
        .filter((_, row) => row % 2 === odd)
        .map((word) => embedding.origin(word).confidence),
    ),
  );
  expect(clean - noisy).toBeGreaterThan(0.3);
  expect(report.donors[0].heldOut.confidenceCorrelation).toBeGreaterThan(0.6);

  const minConfidence = (clean + noisy) / 2;
  const path = scratch().file("sure.safetensors");
  await save((await expand(base, uneven, { names: ["news"], minConfidence })).embedding, path);
  const sure = await load(path);
  expect(sure.words.slice(1000)).toEqual(
    embedding.words.slice(1000).filter((word) => embedding.origin(word).confidence >= minConfidence),
  );
  for (const word of sure.words.slice(995))
    expect([sure.origin(word), sure.vector(word)]).toEqual([embedding.origin(word), embedding.vector(word)]);
  expect([sure.origin("w0"), sure.origin(sure.words[1000]).donor]).toEqual([undefined, "news"]);
});

test("a word that two donors know comes from the first", async () => {
  const { embedding, report } = await expand(base, [firstWords(linearView(points, 13, 4), 1200), donor]);
  expect(report.donors.map(({ added }) => added)).toEqual([200, 300]);
  expect(["w1199", "w1200"].map((word) => embedding.origin(word).donor)).toEqual(["donor 1", "donor 2"]);
});

test("a corpus limits the added words, and its coverage is reported", async () => {
  const { embedding, report } = await expand(base, donor, { corpus: ["w1 w1 w1200 w1300", "unknown"] });
  expect(embedding.words.slice(1000)).toEqual(["w1200", "w1300"]);
  expect(report.coverage).toEqual({ before: { words: 0.25, tokens: 0.4 }, after: { words: 0.75, tokens: 0.8 } });
});

test("stale words are replaced in place, and no other row changes", async () => {
  const stale = Embedding.from(
    base.words.map((word) => [word, base.vector(["w3", "w900"].includes(word) ? "w0" : word)]),
  );
  const { embedding, report } = await expand(stale, donor, { refresh: "w900, w3" });
  expect([report.refreshed, report.added]).toEqual([2, 500]);
  expect(base.words.filter((word) => String(embedding.vector(word)) !== String(stale.vector(word)))).toEqual([
    "w3",
    "w900",
  ]);
  expect(cosine(embedding.vector("w3"), truth.vector("w3"))).toBeGreaterThan(0.99);
  await expect(expand(stale, firstWords(donor, 500), { refresh: ["w900"] })).rejects.toThrow(/"w900".*no donor/);
});

test("a hierarchy takes in words from a Euclidean donor, and serves as a donor itself", async () => {
  const { embedding: tree } = await hierarchy(randomDag(600), { dim: 5 });
  const tangents = Embedding.from(
    tree.words.map((word) => [
      word,
      tree.vector(word).map((value) => (value * tree.depth(word)) / (Math.hypot(...tree.vector(word)) || 1)),
    ]),
  );
  const flat = linearView(tangents, 9, 2);
  const { embedding } = await expand(firstWords(tree, 500), flat);
  expect(embedding.space).toBe("poincare");
  for (const word of tree.words.slice(500)) expect(embedding.depth(word)).toBeCloseTo(tree.depth(word), 1);
  expect((await expand(firstWords(flat, 500), tree)).report.donors[0].heldOut.cosine).toBeGreaterThan(0.99);
});

describe("bad input", () => {
  test("shuffled words are refused, and nothing is written", async () => {
    const { file } = scratch();
    await save(base, file("base.bin"));
    await save(
      renamed(donor, (_, row) => `w${(row * 7 + 3) % 1500}`),
      file("donor.bin"),
    );
    const { status, stderr } = umekomi(["expand", file("base.bin"), file("donor.bin"), "-o", file("out.bin")]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/donor.bin is no better than chance/)]);
    await expect(load(file("out.bin"))).rejects.toThrow(/no such file/);
  });

  test("words that differ in case or width name the flag that matches them", async () => {
    const upper = renamed(donor, (word) => word.replace("w", "Ｗ"));
    await expect(expand(base, upper)).rejects.toThrow(/share 0 words.*1,000 match.*`ignoreCase`/);
    expect((await expand(base, upper, { ignoreCase: true })).report.added).toBe(500);
    const notices = [];
    await expand(
      base,
      renamed(donor, (word, row) => (row < 200 ? word : word.toUpperCase())),
      { onNotice: (message) => notices.push(message) },
    );
    expect(notices).toEqual([expect.stringMatching(/share 200 words.*`ignoreCase`/)]);
  });

  test.each(METHODS)(
    "flat spaces, zero vectors and fewer words than dimensions give finite rows with %s",
    async (method) => {
      const flat = linearView(randomEmbedding(200, 3), 90, 4);
      const holed = Embedding.from(
        flat.words.map((word, row) => [word, row % 7 ? flat.vector(word) : Array(90).fill(0)]),
      );
      const { embedding } = await expand(firstWords(flat, 80), holed, { method });
      expect([
        embedding.size,
        [...embedding.vector("w140")].map(Math.abs),
        embedding.origin("w140").confidence,
      ]).toEqual([200, Array(90).fill(0), 0]);
      expect(cosine(embedding.vector("w141"), flat.vector("w141"))).toBeGreaterThan(0.8);
    },
  );

  test("too few shared words are refused with their count", async () => {
    await expect(expand(randomEmbedding(7, 20), randomEmbedding(50, 20))).rejects.toThrow(/share 7 words.*10 or more/);
  });

  test("a donor with nothing new is a notice", async () => {
    const notices = [];
    const { report } = await expand(randomEmbedding(50, 4), randomEmbedding(40, 4, 2), {
      onNotice: (message) => notices.push(message),
    });
    expect([report.added, notices]).toEqual([0, [expect.stringMatching(/no new word/)]]);
  });
});
