import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Embedding, evaluate } from "../dist/index.js";
import { fitLinearModel } from "../dist/math/linear-model.js";
import { gaussians, scratch, uniform } from "./support.js";

test("the optimiser finds the closed form of ridge regression", () => {
  const random = uniform(1);
  const xs = gaussians(300, random).map((x, row, all) => (row % 2 ? -all[row - 1] : x));
  const ys = gaussians(300, random).map((noise, row) => 2 * xs[row] + 5 + noise);
  const loss = (row, outputs) => {
    outputs[0] -= ys[row];
    return outputs[0] ** 2 / 2;
  };
  const inputs = new Float32Array(xs.flatMap((x) => [x, 1]));
  const [slope, bias] = fitLinearModel({
    inputs,
    width: 2,
    start: new Float64Array(2),
    penalty: 40,
    curvature: 0.2,
    tolerance: 1e-9,
    loss,
  });
  const sum = (values) => values.reduce((total, value) => total + value);
  expect(slope).toBeCloseTo(sum(xs.map((x, row) => x * ys[row])) / (sum(xs.map((x) => x * x)) + 40), 3);
  expect(bias).toBeCloseTo(sum(ys) / 300, 3);
});

// Only "cat" and "dog" tell the classes apart, and the first embedding lacks them.
const random = uniform(2);
const fillers = Array.from({ length: 30 }, (_, index) => [`w${index}`, gaussians(3, random)]);
const embeddings = [Embedding.from(fillers), Embedding.from([...fillers, ["cat", [9, 0, 0]], ["dog", [-9, 0, 0]]])];
const documents = Array.from({ length: 200 }, (_, index) => {
  const label = index % 2 ? "cat" : "dog";
  return { label, text: `${label} w${Math.floor(random() * 30)}\nw${Math.floor(random() * 30)}` };
});

test("knowing the telling words gains, with an interval that holds the gain", async () => {
  const classify = scratch().file("documents.jsonl", documents.map((document) => JSON.stringify(document)).join("\n"));
  const [poor, rich] = (await evaluate(embeddings, { classify })).map(({ classification }) => classification);
  expect([poor.accuracy < 0.62, rich.accuracy, poor.coverage, rich.coverage]).toEqual([true, 1, 2 / 3, 1]);
  const margin = 1.96 * Math.sqrt((poor.accuracy * (1 - poor.accuracy)) / 199);
  const gain = 1 - poor.accuracy;
  expect(rich.difference).toEqual({
    mean: expect.closeTo(gain),
    low: expect.closeTo(gain - margin, 6),
    high: expect.closeTo(gain + margin, 6),
  });
  expect(poor.randomUnknown.difference.low).toBeGreaterThan(0);
});

test("a folder for each class serves too, and --keep-lines cuts each document", async () => {
  const { folder, file } = scratch();
  for (const label of ["cat", "dog"]) mkdirSync(file(label));
  for (const [index, { label, text }] of documents.entries()) file(`${label}/${index}.txt`, `header\n${text}`);
  const { classification } = await evaluate(embeddings[0], { classify: folder, skipLines: 1, keepLines: 1 });
  expect(classification).toMatchObject({ documents: 200, classes: 2, coverage: 0.5 });
  await expect(evaluate(embeddings[0], { classify: file("cat") })).rejects.toThrow(/0 labels.*folder for each class/);
});
