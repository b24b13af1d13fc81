import { expect, test } from "vitest";
import { align, compare, Embedding, SpaceMap, save, translate } from "../dist/index.js";
import {
  cosine,
  dot,
  gaussians,
  linearView,
  mean,
  randomEmbedding,
  renamed,
  rowsOf,
  scratch,
  umekomi,
  uniform,
} from "./support.js";

const points = randomEmbedding(1200, 10);
const [source, target] = [linearView(points, 14, 2, 0.3), linearView(points, 12, 3, 0.3)];

test.each(["mse", "procrustes", "local"])("a saved %s map gives the same vectors again", async (method) => {
  const { embedding, map } = await align(source, target, { method });
  expect(mean(source.words.map((word) => cosine(embedding.vector(word), target.vector(word))))).toBeGreaterThan(0.7);
  const path = scratch().file("map");
  await map.save(path);
  const again = await SpaceMap.load(path);
  expect(rowsOf(await again.apply(source))).toEqual(rowsOf(embedding));
  await expect(again.apply(target)).rejects.toThrow(/14 dimensions.*12/);
});

test("a small dictionary aligns two languages, and refinement adds pairs", async () => {
  const foreign = renamed(target, (word) => word.replace("w", "語"));
  const rows = source.words.slice(0, 40).map((word) => `${word};${word.replace("w", "語")}\r\n`);
  const dictionary = scratch().file("pairs.csv", `My dictionary\r\nSource;Target\r\n${rows.join("")}`);
  const hits = async (options) => {
    const { embedding, report } = await align(source, foreign, { dictionary, ...options });
    const found = await translate(embedding, foreign, source.words.slice(100), { top: 1 });
    return { report, share: mean(found.map(([{ word }], index) => Number(word === `語${index + 100}`))) };
  };
  const [plain, refined] = [await hits({ refine: 0 }), await hits({})];
  expect([refined.report.pairs, refined.report.refinement.pairs > 500]).toEqual([40, true]);
  expect(refined.share).toBeGreaterThan(Math.max(0.9, plain.share));
  await expect(align(foreign, source, { dictionary })).rejects.toThrow(/other way round/);
});

test("CSLS scores equal their formula", async () => {
  const [a, b] = [randomEmbedding(40, 5, 1), randomEmbedding(50, 5, 2)];
  const crowding = (vector, others) => mean(others.similar(vector).map(({ score }) => score));
  const [[best]] = await translate(a, b, ["w3"]);
  const scores = b.words.map(
    (word) => 2 * cosine(a.vector("w3"), b.vector(word)) - crowding(a.vector("w3"), b) - crowding(b.vector(word), a),
  );
  expect(best).toEqual({
    word: b.words[scores.indexOf(Math.max(...scores))],
    score: expect.closeTo(Math.max(...scores), 5),
  });
});

test("a rotation of an embedding is the same embedding, and CKA equals its formula", async () => {
  const turned = Embedding.from(
    points.words.map((word) => [
      word,
      points
        .vector(word)
        .toReversed()
        .map((value, i) => (i % 3 ? 2 : -2) * value),
    ]),
  );
  expect(await compare(points, turned)).toMatchObject({
    alignedCosine: expect.closeTo(1, 4),
    neighborOverlap: expect.closeTo(1, 3),
    cka: expect.closeTo(1, 4),
  });
  const [a, b] = [randomEmbedding(60, 4, 1), randomEmbedding(60, 7, 2)];
  const [k, l] = [a, b].map((embedding) => {
    const units = rowsOf(embedding).map((row) => row.map((value) => value / Math.hypot(...row)));
    const centred = units.map((row) => row.map((value, i) => value - mean(units.map((other) => other[i]))));
    return centred.flatMap((row) => centred.map((other) => dot(row, other)));
  });
  expect((await compare(a, b)).cka).toBeCloseTo(cosine(k, l), 4);
});

test("changed words lead the list, though rare words are far noisier", async () => {
  const wide = randomEmbedding(3000, 50);
  const random = uniform(9);
  const changed = ["w10", "w200", "=w500", "w700"];
  const before = renamed(wide, (word) => (word === "w500" ? "=w500" : word));
  const after = Embedding.from(
    before.words.map((word, row) => [
      word,
      gaussians(50, random).map((noise, i) =>
        changed.includes(word) ? noise : before.vector(word)[i] + noise * (row / 1200) ** 2,
      ),
    ]),
  );
  expect((await compare(before, after, { top: 4 })).changed.map(({ word }) => word).sort()).toEqual(changed.toSorted());
  const { file } = scratch();
  await Promise.all([save(before, file("a.bin")), save(after, file("b.bin"))]);
  expect(umekomi(["compare", file("a.bin"), file("b.bin"), "--csv", "--top", "4"]).stdout).toMatch(/^"'=w500",/m);
});
