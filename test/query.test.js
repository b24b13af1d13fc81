import fc from "fast-check";
import { expect, test } from "vitest";
import { dotRows } from "../dist/compute/products.js";
import { parseExpression } from "../dist/embedding/expression.js";
import { Embedding, UnknownWordError } from "../dist/index.js";
import { cosine, dot, gaussians, randomEmbedding, uniform } from "./support.js";

const size = (max) => fc.integer({ min: 1, max });

test("the product kernel equals scalar dot products and cosines at any shape", () => {
  fc.assert(
    fc.property(size(9), size(13), size(40), fc.boolean(), (leftCount, rightCount, dim, unit) => {
      const random = uniform(dim);
      const [left, right] = [leftCount, rightCount].map((count) =>
        Array.from({ length: count }, () => gaussians(dim, random)),
      );
      const { values, stride } = dotRows(
        ...[left, right].map((rows) => ({ rows: Float32Array.from(rows.flat()), unit })),
        dim,
      );
      for (const [i, a] of left.entries()) {
        for (const [j, b] of right.entries())
          expect(values[i * stride + j]).toBeCloseTo(unit ? cosine(a, b) : dot(a, b), 4);
      }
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
  expect(() => royals.similar("king", { top: 0 })).toThrow(/--top/);
  expect(() => Embedding.from([["a", [Number.NaN]]])).toThrow(/NaN/);
});
