import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { convert, Embedding, load, save } from "../../dist/index.js";
import { rowsOf, scratch } from "../support.js";

const entries = [
  ["a", [-0, 0.5]],
  ["b", [0.25, 0.75]],
  ["c", [-0.125, 2 ** -40]],
];

test.each(["word2vec-text", "word2vec-binary", "glove", "npy", "parquet", "projector"])(
  "%s keeps either space, under any name and packed",
  async (format) => {
    for (const space of ["poincare", "euclidean"]) {
      const { file } = scratch();
      await save(Embedding.from(entries, { space }), file("first"), { format });
      await convert(file("first"), file("second"), { format });
      const loaded = await load(file("moved", gzipSync(readFileSync(file("second")))), {
        labels: file("list", "a\nb\nc\n"),
      });
      expect([loaded.space, rowsOf(loaded)]).toEqual([space, entries.map(([, point]) => point)]);
    }
  },
);

test("the marks read as plain numbers", async () => {
  const { file } = scratch();
  for (const name of ["h.vec", "h.bin"])
    await save(Embedding.from(entries.slice(1), { space: "poincare" }), file(name));
  const numbers = (name, line) => readFileSync(file(name), "latin1").split("\n")[line].split(" ").map(Number);
  expect([numbers("h.vec", 1), numbers("h.bin", 0)]).toEqual([
    [Number.NaN, 0.25, 0.75],
    [2, 2],
  ]);
});

test.each([
  ["points in float64 inside the ball", "a 0.123456789012345678 0.5\nb 0.1 0.2\n", 1],
  ["unit vectors", "a 0.600000000000000001 0.8\nb 1 0\n", 0],
  ["a longer vector", "a 0.123456789012345678 0.5\nb 1 2\n", 0],
])("a file with no mark that has %s gets %i notices", async (_, text, count) => {
  const notices = [];
  await load(scratch().file("old.vec", text), { onNotice: (message) => notices.push(message) });
  expect(notices).toEqual(Array(count).fill(expect.stringMatching(/If they are hyperbolic/)));
});
