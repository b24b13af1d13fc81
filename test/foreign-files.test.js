import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { convert, Embedding, InputError, info, load, save } from "../dist/index.js";
import { fixture, randomEmbedding, rowsOf, scratch } from "./support.js";

const peer = (name) => fixture(`peers/${name}`);
const CLEAN = [
  ["about", "fox", "猫"],
  [
    [1, 2, 3],
    [4, 5, 6],
    [-7, 0.5, 9],
  ],
];
const contents = (embedding) => [embedding.words, rowsOf(embedding)];

test.each([
  ["half.npy", { labels: peer("words.txt") }],
  ["big-endian.npy", { labels: peer("words.txt") }],
  ["fortran.npy", { labels: peer("words.txt") }],
  ["foreign.safetensors", { labels: peer("words.txt") }],
  ["zstd.parquet", {}],
  ["pages.parquet", {}],
  ["two.zip", { member: "glove.3d.txt" }],
  ["pair.zip", {}],
])("%s, written by Python, loads whole, through gzip, and in part", async (name, options) => {
  expect(contents(await load(peer(name), options))).toEqual(CLEAN);
  if (!name.endsWith("zip")) {
    const packed = scratch().file("packed.gz", gzipSync(readFileSync(peer(name))));
    expect(contents(await load(packed, options))).toEqual(CLEAN);
  }
  expect(contents(await load(peer(name), { ...options, limit: 2 }))).toEqual(CLEAN.map((part) => part.slice(0, 2)));
  expect(contents(await load(peer(name), { ...options, words: ["猫", "owl"] }))).toEqual(
    CLEAN.map((part) => part.slice(2)),
  );
});

test.each(["zstd.parquet", "pages.parquet", "pair.zip", "fasttext.bin"])(
  "a cut or changed %s gives a result or our own error",
  async (name) => {
    const bytes = readFileSync(peer(name));
    const { file } = scratch();
    for (let at = 0; at < bytes.length; at += at < 130 ? 1 : 5) {
      for (const broken of [
        bytes.subarray(0, at),
        Buffer.from(bytes).fill(0xff, at, at + 1),
        Buffer.from(bytes).fill(0x7f, at, at + 1),
      ]) {
        const outcome = await load(file("broken", broken)).catch((error) => error);
        expect(outcome instanceof Embedding || outcome instanceof InputError, `${at}: ${outcome.stack}`).toBe(true);
      }
    }
  },
);

test("ambiguous files are refused with the way out", async () => {
  const { file } = scratch();
  await expect(load(peer("two.zip"))).rejects.toThrow(/"glove.3d.txt", "glove.2d.txt".*`member`/);
  await expect(load(peer("half.npy"))).rejects.toThrow(/`labels`/);
  await expect(load(peer("half.npy"), { labels: file("two.txt", "a\nb\n") })).rejects.toThrow(/3 vectors.*2 lines/);
  await expect(load(file("model.kv", Buffer.from("\x80\x04\x95 gensim.models", "latin1")))).rejects.toThrow(
    /pickle.*save_word2vec_format/,
  );
});

test("the Projector's metadata may have a header, more columns and Windows line ends", async () => {
  const { file } = scratch();
  file("run_metadata.tsv", "\ufeffword\tcount\r\nabout\t5\r\nfox\t4\r\n猫\t3\r\n\r\n");
  const labels = file("quoted.csv", '"about"\n"fox"\n"猫"\n');
  expect(contents(await load(peer("half.npy"), { labels }))).toEqual(CLEAN);
  expect(contents(await load(file("run_tensor.tsv", "1\t2\t3\r\n4\t5\t6\r\n\r\n-7\t0.5\t9")))).toEqual(CLEAN);
});

describe("a fastText model", () => {
  const printed = readFileSync(peer("fasttext-printed.txt"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" "));
  const expectPrinted = (model) => {
    for (const [word, ...numbers] of printed)
      expect([...model.vector(word)], word).toEqual(numbers.map((number) => expect.closeTo(Number(number), 4)));
  };

  test("gives known and unknown words the vectors that fastText prints", async () => {
    const model = await load(peer("fasttext.bin"));
    expect([model.has("fox"), model.has("foxes"), model.count("fox")]).toEqual([true, false, 50]);
    expectPrinted(model);
  });

  test.each(["model.safetensors", "model.bin"])("keeps them when saved as %s", async (name) => {
    const path = scratch().file(name);
    await save(await load(peer("fasttext.bin")), path);
    expectPrinted(await load(path));
  });

  test("converts to word2vec binary, with a notice that subwords are left out", async () => {
    const [path, notices] = [scratch().file("plain.bin"), []];
    await convert(peer("fasttext.bin"), path, { onNotice: (message) => notices.push(message) });
    expect([(await info(path)).format, notices]).toEqual(["word2vec-binary", [expect.stringMatching(/no subwords/)]]);
  });
});

describe("selecting rows", () => {
  test.each([
    ["a plain list", "fox\n猫\n"],
    ["Windows line ends and a byte order mark", "\ufefffox\r\n\r\n猫\r\n"],
    ["a title, a header and counts", "My words;\nCount;Word\n4;fox\n;\n3;猫\n"],
    ["word2vec's vocabulary file", "fox 4\n猫 3\n"],
    ["a stray quotation mark", 'fox\n"\n猫\n'],
  ])("by %s", async (_, list) => {
    const words = scratch().file("list.csv", list);
    expect((await load(fixture("inputs/no-header.txt"), { words })).words).toEqual(["fox", "猫"]);
  });

  test("by a corpus", async () => {
    const wordsIn = scratch().file("corpus.txt", "猫が魚を食べた。");
    expect((await load(fixture("inputs/row-newline.bin"), { wordsIn })).words).toEqual(["猫"]);
  });

  test("a limit reads the start of a download that is cut short", async () => {
    expect((await load(fixture("inputs/cut.bin"), { limit: 2 })).size).toBe(2);
  });
});

test.each([
  ["float16", 2 ** -11],
  ["int8", 1 / 254],
])("%s is within half a step, and its recall is that of the stored file", async (precision, step) => {
  const { file } = scratch();
  const exact = randomEmbedding(200, 24);
  await save(exact, file("exact.bin"));
  const { recall } = await convert(file("exact.bin"), file("small.safetensors"), { precision });
  const small = await load(file("small.safetensors"));
  let kept = 0;
  for (const word of exact.words) {
    const peak = Math.max(...exact.vector(word).map(Math.abs));
    for (const [i, value] of small.vector(word).entries())
      expect(Math.abs(value - exact.vector(word)[i])).toBeLessThanOrEqual(1.001 * step * peak);
    kept += small.similar(word).filter((near) => exact.similar(word).some((other) => other.word === near.word)).length;
  }
  expect(recall).toBeCloseTo(kept / 2000, 3);
});
