import { expect, test } from "vitest";
import { Embedding, expand } from "../dist/index.js";
import { cosine, dot, gaussians, randomEmbedding, rowsOf, uniform } from "./support.js";

const firstWords = (embedding, count) =>
  Embedding.from(embedding.words.slice(0, count).map((word) => [word, embedding.vector(word)]));

/** The same hidden points seen through a random linear map, with noise. */
function view(points, dim, seed, noise = 0) {
  const random = uniform(seed);
  const axes = Array.from({ length: dim }, () => gaussians(points.dim, random));
  const project = (word) => gaussians(dim, random).map((error, i) => dot(axes[i], points.vector(word)) + noise * error);
  return Embedding.from(points.words.map((word) => [word, project(word)]));
}

test.each([
  [24, 24],
  [37, 16],
  [16, 37],
])("a %i-dimensional base gets back its held-out words from a %i-dimensional donor", async (baseDim, donorDim) => {
  const points = randomEmbedding(1500, 12);
  const truth = view(points, baseDim, 2, 0.1);
  const base = firstWords(truth, 1000);
  const { embedding, report } = await expand(base, [view(points, donorDim, 3, 0.1)]);
  expect(report).toEqual({ added: 500, size: 1500, donors: [{ shared: 1000, added: 500 }] });
  expect(embedding.words).toEqual(truth.words);
  expect(rowsOf(embedding).slice(0, 1000)).toEqual(rowsOf(base));
  for (const word of truth.words.slice(1000))
    expect(cosine(embedding.vector(word), truth.vector(word))).toBeGreaterThan(0.9);
});

test("added words are as long as the base's, even from a noisy donor", async () => {
  const points = randomEmbedding(900, 10);
  const base = firstWords(view(points, 20, 2), 601);
  const { embedding } = await expand(base, view(points, 20, 3, 5));
  const lengths = rowsOf(embedding).map((row) => Math.hypot(...row));
  const median = lengths.slice(0, 601).sort((a, b) => a - b)[300];
  for (const length of lengths.slice(601)) expect(length).toBeCloseTo(median, 3);
});

test("a word that two donors know comes from the first", async () => {
  const points = randomEmbedding(300, 6);
  const [base, first, second] = [firstWords(points, 100), firstWords(view(points, 8, 2), 200), view(points, 7, 3)];
  const { embedding, report } = await expand(base, [first, second]);
  expect(report.donors.map(({ added }) => added)).toEqual([100, 100]);
  expect(rowsOf(embedding).slice(0, 200)).toEqual(rowsOf((await expand(base, first)).embedding));
});

test("flat spaces and zero vectors give finite rows", async () => {
  const flat = view(randomEmbedding(200, 2), 9, 4);
  const donor = Embedding.from([
    ...flat.words.map((word, row) => [word, row % 7 ? flat.vector(word) : Array(9).fill(0)]),
  ]);
  const { embedding } = await expand(firstWords(flat, 100), donor);
  expect([embedding.size, [...embedding.vector("w140")]]).toEqual([200, Array(9).fill(0)]);
  expect(rowsOf(embedding).flat().every(Number.isFinite)).toBe(true);
});

test("too few shared words are refused with their count", async () => {
  await expect(expand(randomEmbedding(7, 20), randomEmbedding(50, 20))).rejects.toThrow(/share 7 words.*21 or more/);
});

test("a donor with nothing new is a notice", async () => {
  const notices = [];
  const { report } = await expand(randomEmbedding(50, 4), randomEmbedding(40, 4), {
    onNotice: (message) => notices.push(message),
  });
  expect([report.added, notices]).toEqual([0, [expect.stringMatching(/no new word/)]]);
});
