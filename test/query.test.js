import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExpression } from "../dist/embedding/expression.js";
import { classes, Embedding, UnknownWordError } from "../dist/index.js";
import { blendRows, crossMultiply, measureRows, multiply } from "../dist/math/products.js";
import { rankByCosine } from "../dist/search/nearest.js";
import { cosine, dot, gaussians, randomEmbedding, rowsOf, uniform } from "./support.js";

const size = (max) => fc.integer({ min: 1, max });

test("the product kernels equal scalar sums at any shape", () => {
  const close = (values) => values.flat().map((value) => expect.closeTo(value, 4));
  const flat = (rows) => new Float32Array(rows.flat());
  const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
  fc.assert(
    fc.property(size(11), size(27), size(40), (leftCount, rightCount, dim) => {
      const [left, right] = [rowsOf(randomEmbedding(leftCount, dim)), rowsOf(randomEmbedding(rightCount, dim, 2))];
      const products = close(left.map((a) => right.map((b) => dot(a, b))));
      expect([...multiply(flat(left), flat(transposed(right)), dim)]).toEqual(products);
      expect([...crossMultiply(flat(transposed(left)), flat(transposed(right)), dim)]).toEqual(products);
      const [rows, vector] = [flat(left), flat([right[0]])];
      const { squares, dots } = measureRows(rows, vector);
      expect([...squares, ...dots]).toEqual(close([left.map((a) => dot(a, a)), left.map((a) => dot(a, right[0]))]));
      blendRows(rows, squares.fill(2), vector, dots.fill(-3));
      expect([...rows]).toEqual(close(left.map((a) => a.map((value, i) => 2 * value - 3 * vector[i]))));
    }),
  );
});

test("neighbours equal a full sort by cosine", () => {
  fc.assert(
    fc.property(size(1500), fc.integer({ min: 4, max: 40 }), size(30), (count, dim, top) => {
      const embedding = randomEmbedding(count, dim, top);
      const scores = embedding.words.slice(1).map((word) => cosine(embedding.vector("w0"), embedding.vector(word)));
      const found = embedding.similar("w0", { top });
      expect(found).toHaveLength(Math.min(top, count - 1));
      const best = scores.toSorted((a, b) => b - a);
      for (const [rank, { word, score }] of found.entries()) {
        expect(score).toBeCloseTo(best[rank], 5);
        expect(embedding.similarity("w0", word)).toBeCloseTo(score, 5);
      }
    }),
  );
});

test("scores are true cosines for huge, tiny and zero vectors", () => {
  const embedding = Embedding.from(
    Object.entries({ a: [3, 4], huge: [3e30, 4e30], tiny: [4e-30, 3e-30], zero: [0, 0] }),
  );
  expect(embedding.similar("a").map(({ word, score }) => [word, score.toFixed(4)])).toEqual([
    ["huge", "1.0000"],
    ["tiny", "0.9600"],
    ["zero", "0.0000"],
  ]);
});

const royals = Embedding.from(
  Object.entries({ man: [9, 0, 0], woman: [0, 1, 0], king: [1, 0, 1], queen: [0, 1, 1], prince: [1, 0, 0.9] }),
);

test("an analogy adds unit vectors and leaves out its own words", () => {
  const [first, ...rest] = royals.analogy("king - man + woman");
  expect(first.word).toBe("queen");
  expect(first.score).toBeCloseTo(cosine([Math.SQRT1_2 - 1, 1, Math.SQRT1_2], [0, 1, 1]), 5);
  expect(rest.map(({ word }) => word)).toEqual(["prince"]);
});

test.each([
  ["king-man+woman", "+king -man +woman"],
  [" king -man +woman ", "+king -man +woman"],
  ["- man + king", "-man +king"],
  ["e-mail - c++ + new york", "+e-mail -c++ +new york"],
  ["王\u3000－\u3000男＋女", "+王 -男 +女"],
  ["well-known", "+well-known"],
])("the expression %j has the terms %s", (expression, terms) => {
  const parsed = parseExpression(expression, (word) => ["e-mail", "c++"].includes(word));
  expect(parsed.map(({ word, sign }) => (sign > 0 ? "+" : "-") + word).join(" ")).toBe(terms);
});

test("an unknown word gets near spellings", () => {
  expect(() => royals.similar("quene")).toThrow(/"quene" is not in the vocabulary.*"queen"/);
  expect(() => royals.analogy("ＫＩＮＧ + man")).toThrow(expect.objectContaining({ suggestions: ["king"] }));
  expect(() => royals.vector("xylophone")).toThrow(UnknownWordError);
});

test("malformed queries and vectors are refused", () => {
  expect(() => royals.analogy("king +")).toThrow(/word is missing/);
  expect(() => royals.similar([1, 2])).toThrow(/2 numbers in place of 3/);
  expect(() => royals.similar("king", { top: 0 })).toThrow(/`top`/);
  expect(() => Embedding.from([["a", [Number.NaN]]])).toThrow(/NaN/);
});

const words = (neighbors) => neighbors.map(({ word }) => word);

test("the int8 copy and the batch kernel find what a full sort finds, among near ties too", async () => {
  const random = uniform(3);
  const centre = gaussians(70, random);
  // Half the rows differ from one another by less than int8 can show.
  const rowAt = (row) =>
    gaussians(70, random).map((value, i) => (row % 2 ? value : centre[i] + 0.01 * value) * (1 + (row % 7)));
  const entries = Array.from({ length: 15001 }, (_, row) => [`w${row}`, new Float32Array(rowAt(row))]);
  const embedding = Embedding.from(entries);
  const asked = embedding.words.slice(0, 9);
  const batch = await embedding.similarBatch(asked, { top: 7 });
  for (const [index, word] of asked.entries()) {
    const sorted = entries
      .map(([other, vector]) => ({ word: other, score: cosine(entries[index][1], vector) }))
      .sort((a, b) => b.score - a.score);
    expect(words(embedding.similar(word, { top: 7 }))).toEqual(words(sorted.slice(1, 8)));
    expect(batch[index].map(({ score }) => score)).toEqual(
      sorted.slice(1, 8).map(({ score }) => expect.closeTo(score, 6)),
    );
    expect(embedding.rank(word, sorted[4000].word)).toBe(4000);
  }
});

test("the batch kernel equals a full sort at any shape, with penalties", () => {
  fc.assert(
    fc.property(size(70), size(9), size(40), size(12), (count, queries, dim, most) => {
      const [rows, asked] = [randomEmbedding(count, dim), randomEmbedding(queries, dim, 2)];
      const penalties = Float32Array.from({ length: count }, uniform(4));
      const { scores, top } = rankByCosine(rows.matrix, new Float32Array(rowsOf(asked).flat()), most, penalties);
      const expected = rowsOf(asked).flatMap((query) =>
        rowsOf(rows)
          .map((row, at) => cosine(query, row) - penalties[at])
          .sort((a, b) => b - a)
          .slice(0, top),
      );
      expect([...scores]).toEqual(expected.map((score) => expect.closeTo(score, 5)));
    }),
  );
});

test("3CosMul equals its formula", () => {
  const embedding = randomEmbedding(300, 12);
  const moved = (a, b) => (1 + embedding.similarity(a, b)) / 2;
  const expected = embedding.words
    .slice(3)
    .map((word) => ({ word, score: (moved(word, "w0") * moved(word, "w2")) / (moved(word, "w1") + 1e-6) }))
    .sort((a, b) => b.score - a.score);
  expect(words(embedding.analogy("w0 - w1 + w2", { method: "mul" }))).toEqual(words(expected.slice(0, 10)));
});

test("the odd one out, and the mean vector of a text", () => {
  expect(royals.oddOneOut(["king", "woman", "prince", "man"])).toBe("woman");
  expect([...royals.meanVector("woman, unknown queen and queen king")]).toEqual([0.25, 0.75, 0.75]);
  expect(() => royals.meanVector("nothing here")).toThrow(/No word/);
});

test("word mover's distance is the cheapest matching of the tokens", () => {
  const embedding = randomEmbedding(8, 3);
  const permutations = (items) =>
    items.length < 2
      ? [items]
      : items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
  const text = (length) => fc.array(fc.constantFrom(...embedding.words), { minLength: length, maxLength: length });
  fc.assert(
    fc.property(text(6), text(3), (a, b) => {
      const cost = (order) =>
        order.reduce((sum, word, at) => sum + Math.sqrt(2 - 2 * embedding.similarity(word, b[at % 3])), 0) / 6;
      expect(embedding.moversDistance(a, b)).toBeCloseTo(Math.min(...permutations(a).map(cost)), 6);
    }),
    { numRuns: 30 },
  );
});

test("k-means finds planted classes", async () => {
  const random = uniform(8);
  const centres = Array.from({ length: 4 }, () => gaussians(30, random));
  const entry = (_, row) => [
    `${row % 4}-${row}`,
    gaussians(30, random).map((noise, i) => centres[row % 4][i] + 0.05 * noise),
  ];
  const groups = await classes(Embedding.from(Array.from({ length: 200 }, entry)), { classes: 4 });
  expect(groups.map((group) => [group.length, ...new Set(group.map((word) => word[0]))])).toEqual(
    [..."0123"].map((name) => [50, name]),
  );
});
