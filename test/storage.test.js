import { closeSync, openSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { load, save } from "../dist/index.js";
import { fromHalves } from "../dist/math/float16.js";
import { Pool } from "../dist/runtime/pool.js";
import { answerAll } from "../dist/search/batch.js";
import { exactIndex } from "../dist/search/exact.js";
import { RowBlocks } from "../dist/storage/blocks.js";
import { DenseRows } from "../dist/storage/dense-rows.js";
import { FileRows } from "../dist/storage/file-rows.js";
import { QuantizedRows } from "../dist/storage/quantized-rows.js";
import { cosine, randomEmbedding, rowsOf, scratch, withCores } from "./support.js";

test("the kernel decodes every finite float16 as the table does", () => {
  const all = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).filter((bits) => (bits & 0x7c00) !== 0x7c00);
  const expected = new Float32Array(all.length);
  fromHalves(all, expected);
  const decoded = new QuantizedRows(new RowBlocks(all.length, [all])).row(0);
  expect(Buffer.from(decoded.buffer).equals(Buffer.from(expected.buffer))).toBe(true);
});

test("int8 rows are their codes times their scales, at any width", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 13 }), fc.int8Array({ minLength: 39, maxLength: 39 }), (dim, bytes) => {
      const [codes, scales] = [bytes.slice(0, 3 * dim), Float32Array.of(0.3, 2, 1e-5)];
      const { blocks } = DenseRows.from(new QuantizedRows(new RowBlocks(dim, [codes]), scales));
      expect([...blocks[0]]).toEqual([...codes].map((code, at) => Math.fround(code * scales[Math.floor(at / dim)])));
    }),
  );
});

const embedding = randomEmbedding(15000, 70);

async function stored(kind) {
  const path = scratch().file("rows.safetensors");
  if (kind === "file") {
    const descriptor = openSync(
      scratch().file("rows", Buffer.from(DenseRows.copyOf(embedding.matrix).blocks[0].buffer)),
      "r",
    );
    onTestFinished(() => closeSync(descriptor));
    return new FileRows({ name: "rows", descriptor, position: 0, numberBytes: 4 }, embedding.size, embedding.dim);
  }
  await save(embedding, path, { precision: kind });
  return (await load(path)).matrix;
}

describe.each(["float32", "float16", "int8", "file"])("%s rows", (kind) => {
  test("are searched exactly: alone, through the int8 copy, in a slice, and by workers", async () => {
    const workers = withCores(2);
    const rows = (await stored(kind)).slice(7, 20000);
    const query = { vector: embedding.vector("w0"), excluded: [] };
    const scores = Array.from({ length: 14993 }, (_, row) => ({ row, score: cosine(query.vector, rows.row(row)) }));
    const expected = scores
      .sort((a, b) => b.score - a.score)
      .slice(0, 5)
      .map(({ row, score }) => ({ row, score: expect.closeTo(score, 6) }));
    const index = exactIndex(rows, "cosine");
    for (let scan = 0; scan < 3; scan++) expect(index.nearest([query], 5)).toEqual([expected]);
    const batch = await Pool.use(2, undefined, (pool) => answerAll(index, Array(4000).fill(query), 5, pool));
    expect([batch[3999], workers.length]).toEqual([expected, 2]);
    expect(cosine(rows.row(100), embedding.vector("w107"))).toBeCloseTo(1, 3);
  });
});

test.each([
  ["float16", 2],
  ["int8", 1],
])("%s stays at %i bytes a number in memory, and a part of it reads as the whole does", async (precision, bytes) => {
  const path = scratch().file("small.safetensors");
  await save(randomEmbedding(50, 7), path, { precision });
  const whole = await load(path);
  expect(whole.matrix.codes.blocks[0].byteLength).toBe(50 * 7 * bytes);
  const words = ["w3", "w4", "w20", "w49"];
  expect(rowsOf(await load(path, { words }))).toEqual(words.map((word) => [...whole.vector(word)]));
});

test.each(["safetensors", "npy", "parquet", "bin", "vec"])(
  "rows that are decoded into one buffer are all written to .%s",
  async (extension) => {
    const { file } = scratch();
    await save(embedding, file("small.safetensors"), { precision: "int8" });
    const small = await load(file("small.safetensors"));
    await save(small, file(`again.${extension}`));
    const bytesOf = ({ matrix }) => Buffer.from(DenseRows.copyOf(matrix).blocks[0].buffer);
    expect(bytesOf(await load(file(`again.${extension}`))).equals(bytesOf(small))).toBe(true);
  },
);
