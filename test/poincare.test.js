import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Embedding, load, save, train } from "../dist/index.js";
import { mobiusAdd, transport } from "../dist/math/poincare.js";
import { writeHuffmanTree } from "../dist/train/engine/huffman.js";
import { openTrainKernel } from "../dist/train/engine/kernel.js";
import { keepingChances, writeIdTable } from "../dist/train/words/sampling.js";
import { WordTrainer } from "../dist/train/words/word-trainer.js";
import {
  ballDistance,
  cosine,
  dot,
  fixture,
  gaussians,
  rowsOf,
  scratch,
  topicPurity,
  topicSentences,
  uniform,
} from "./support.js";

const points = fc.array(fc.double({ min: -0.5, max: 0.5, noNaN: true }), { minLength: 3, maxLength: 3 });
const minus = (point) => point.map((value) => -value);
const closeTo = (point) => [...point].map((value) => expect.closeTo(value, 8));
const hyperbolic = (entries) => Embedding.from(entries, { space: "poincare" });

function textbookAdd(u, v) {
  const [uv, uu, vv] = [dot(u, v), dot(u, u), dot(v, v)];
  return u.map((value, i) => ((1 + 2 * uv + vv) * value + (1 - uu) * v[i]) / (1 + 2 * uv + uu * vv));
}

describe("geometry", () => {
  test("Möbius addition and transport equal their definitions", () => {
    fc.assert(
      fc.property(points, points, points, (a, b, c) => {
        expect([...mobiusAdd(a, b)]).toEqual(closeTo(textbookAdd(a, b)));
        const gyration = (u, v, w) => textbookAdd(minus(textbookAdd(u, v)), textbookAdd(u, textbookAdd(v, w)));
        expect([...transport(b, a, c)]).toEqual(
          closeTo(textbookAdd(c, gyration(c, minus(a), textbookAdd(minus(a), b)))),
        );
      }),
    );
  });

  test("neighbours, distances and depths follow the ordinary formula", () => {
    fc.assert(
      fc.property(fc.array(points, { minLength: 2, maxLength: 40 }), (rows) => {
        const embedding = hyperbolic(rows.map((row, index) => [`p${index}`, row]));
        const distances = rows.slice(1).map((row) => ballDistance(rows[0], row));
        expect(embedding.similar("p0", { top: 40 }).map(({ score }) => -score)).toEqual(
          distances.toSorted((a, b) => a - b).map((value) => expect.closeTo(value, 6)),
        );
        expect(embedding.distance("p0", "p1")).toBeCloseTo(distances[0], 6);
        expect(embedding.depth("p0")).toBeCloseTo(ballDistance(rows[0], [0, 0, 0]), 6);
      }),
    );
  });

  test("an analogy along one geodesic adds distances", () => {
    const line = hyperbolic(Array.from({ length: 15 }, (_, radius) => [`r${radius}`, [Math.tanh(radius / 2), 0]]));
    expect(line.analogy("r5 - r2 + r9")[0]).toEqual({ word: "r12", score: expect.closeTo(0, 6) });
  });
});

describe("files", () => {
  const farOut = hyperbolic([
    ["root", [0, -0]],
    ["leaf", [0.6 * Math.tanh(14), 0.8 * Math.tanh(14)]],
  ]);

  test.each(["far.safetensors", "far.vec"])("%s keeps every bit of a point at radius 28", async (name) => {
    const path = scratch().file(name);
    await save(farOut, path);
    expect(rowsOf(await load(path, { space: "poincare" }))).toEqual(rowsOf(farOut));
  });

  test("word2vec binary takes near points and refuses far ones", async () => {
    const path = scratch().file("points.bin");
    await expect(save(farOut, path)).rejects.toThrow(/"leaf".*\.safetensors/);
    await save(hyperbolic([["near", [0.5, 0.25]]]), path);
    expect((await load(path, { space: "poincare" })).depth("near")).toBeCloseTo(
      2 * Math.atanh(Math.hypot(0.5, 0.25)),
      9,
    );
  });

  test("a point outside the ball and a space at odds with the native file are errors", async () => {
    await expect(load(fixture("inputs/no-header.txt"), { space: "poincare" })).rejects.toThrow(
      /line 1.*"about" lies outside/,
    );
    await expect(load(fixture("version-1.safetensors"), { space: "poincare" })).rejects.toThrow(
      /its space is euclidean/,
    );
  });
});

describe("text", () => {
  test.each(["negative", "hierarchical"])(
    "skip-gram with the %s loss finds topics, with frequent words shallower",
    async (loss) => {
      const embedding = await train(topicSentences(8000), { space: "poincare", dim: 5, loss });
      expect(topicPurity(embedding)).toBeGreaterThan(0.95);
      const [first, last] = [0, -1].map((row) => Math.hypot(...embedding.vector(embedding.words.at(row))));
      expect(first).toBeLessThan(last);
    },
  );

  test("the kernel's loss equals the formula, and its steps follow the finite differences", () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 13 }), (dim) => {
        const [steepness, counts] = [1.5, Float64Array.of(3, 2)];
        const shape = {
          cbow: false,
          hierarchical: true,
          steepness,
          dim,
          window: 1,
          negatives: 0,
          wordCount: 2,
          lastId: 2,
          spanLength: 8,
          threadCount: 1,
        };
        const trainer = new WordTrainer(shape);
        writeIdTable(Uint32Array.of(1, 2), keepingChances(counts, 0), trainer.idTable);
        writeHuffmanTree(counts, trainer.lossTable);
        const stride = trainer.inputs.dim;
        const views = [trainer.inputs.row(0), trainer.inputs.row(1), trainer.outputs.row(0)];
        const random = uniform(dim);
        const rows = views.map((view) => {
          const row = { space: gaussians(dim, random), bias: random() };
          view.set(row.space);
          view.set([row.bias, Math.hypot(...row.space), Math.hypot(1, ...row.space)], stride - 4);
          return row;
        });
        // Each word predicts the other's branch at the root. A direction is scored at its row's own radius.
        const radii = rows.map(({ space }) => Math.hypot(...space));
        const loss = () =>
          [0, 1].reduce((sum, word) => {
            const cosh =
              Math.hypot(1, radii[word]) * Math.hypot(1, radii[2]) -
              radii[word] * radii[2] * cosine(rows[word].space, rows[2].space);
            const score = rows[word].bias + rows[2].bias - steepness * Math.log(cosh);
            return sum + Math.log(1 + Math.exp(trainer.lossTable[1 - word] & 1 ? -score : score));
          }, 0);
        const slope = (holder, key) => {
          const value = holder[key];
          const [above, below] = [1e-6, -1e-6].map((change) => {
            holder[key] = value + change;
            return loss();
          });
          holder[key] = value;
          return (above - below) / 2e-6;
        };
        const { kernel, ids } = openTrainKernel(trainer.threads[0]);
        ids.set([1, 2]);
        kernel.trainSpan(ids.byteOffset, 2, 1e-3);
        expect(kernel.loss.value).toBeCloseTo(loss(), 1);
        for (const [index, row] of rows.entries()) {
          const step = row.space.map((value, i) => views[index][i] - value);
          if (Math.hypot(...step) > 1e-4)
            expect(
              cosine(
                step,
                row.space.map((_, i) => slope(row.space, i)),
              ),
            ).toBeLessThan(-0.99);
          expect((row.bias - views[index][stride - 4]) / 1e-3).toBeCloseTo(slope(row, "bias"), 1);
          expect(Math.hypot(...views[index].subarray(0, dim))).toBeCloseTo(radii[index], 5);
        }
      }),
    );
  });
});
