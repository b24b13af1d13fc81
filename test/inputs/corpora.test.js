import { mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { count, createTokenizer, documents, load, save, tokenize, train } from "../../dist/index.js";
import { readRecords } from "../../dist/text/corpus/records.js";
import { collect, fixture, randomEmbedding, scratch, umekomi } from "../support.js";
import { caseOf, input } from "./cases.js";

const linesOf = (corpus, options) => collect(tokenize(corpus, options));
const tokensOf = async (corpus, options) => (await linesOf(corpus, options)).flat();
const textsOf = async (path, options) => (await collect(documents(path, options))).map(({ text }) => text);

test.each([
  ["stray-quotes.tsv"],
  ["wiki-json"],
  ["wiki-doc"],
  ["ruby.txt", { encoding: "shift_jis" }],
  ["decomposed.txt"],
  ["variant-kanji.txt"],
])("%s gives its stated result", async (file, options) => {
  const { documents: documentCount = 1, firstTokens = [], hasTokens = [], lacksTokens = [] } = caseOf(file);
  const tokens = await tokensOf(input(file), options);
  expect(tokens.slice(0, firstTokens.length)).toEqual(firstTokens);
  expect(tokens).toEqual(expect.arrayContaining(hasTokens));
  expect(tokens.filter((token) => lacksTokens.includes(token))).toEqual([]);
  if (file !== "wiki-json") expect(await textsOf(input(file), options)).toHaveLength(documentCount);
});

test.each([
  ["utf-16.txt", /UTF-16.*`encoding`/],
  ["padded.txt.gz", /data follows the end/],
  ["sha256.txt.xz", /^(?!.*damaged).*SHA-256/],
])("%s is refused with its cause", async (file, message) => {
  await expect(tokensOf(input(file))).rejects.toThrow(message);
});

describe("encodings", () => {
  test("cp932 and windows-1252 have their own characters", async () => {
    expect(await textsOf(input("cp932.txt"), { encoding: "cp932" })).toEqual([
      "髙橋さんは①番の㈱山田で10～20個を買った。",
    ]);
    expect(
      await textsOf(scratch().file("a.txt", Buffer.from("\x9cuvre \x80", "latin1")), { encoding: "windows-1252" }),
    ).toEqual(["œuvre €"]);
  });

  test("one bad byte names both ways out, and replacing it loses nothing else", async () => {
    const path = scratch().file(
      "a.txt",
      Buffer.concat([Buffer.from("café\nab"), Buffer.of(0xff), Buffer.from("c é\n猫").subarray(0, -1)]),
    );
    expect(umekomi(["count", path]).stderr).toMatch(/line 2.*--encoding.*--replace-invalid/);
    expect(await textsOf(path, { replaceInvalid: true })).toEqual(["café\nab\ufffdc é\n\ufffd"]);
  });

  test("zeros after the last gzip member are harmless", async () => {
    expect(
      await tokensOf(scratch().file("a.gz", Buffer.concat([gzipSync("one\n"), gzipSync("two\n"), Buffer.alloc(3e6)]))),
    ).toEqual(["one", "two"]);
  });
});

describe("records", () => {
  const inPieces = async (text, size) => {
    async function* pieces() {
      for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
    }
    return (await collect(readRecords(pieces(), "table", { skipLines: 0, labelField: "label" })))
      .flat()
      .map(({ label, text }) => [label, text]);
  };
  const rowsOf = (...characters) =>
    fc.array(
      fc.tuple(
        fc.constantFrom("a", "b"),
        fc.string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength: 8 }),
      ),
      { minLength: 1, maxLength: 90, size: "max" },
    );

  test("TSV that knows no quoting gives a document for each line, wherever its quotation marks fall", () =>
    fc.assert(
      fc.asyncProperty(rowsOf('"', "x", " y", ","), fc.integer({ min: 1, max: 400 }), async (rows, size) => {
        const read = await inPieces(`label\ttext\n${rows.map((row) => row.join("\t")).join("\n")}\n`, size);
        const bare = (row) => row.join().replaceAll('"', "").trim();
        expect(read.map(bare)).toEqual(rows.map(bare));
      }),
      { seed: 1, numRuns: 200 },
    ));

  test.each([",", "\t", ";"])("what a CSV writer quoted with %j comes back as it was", (delimiter) =>
    fc.assert(
      fc.asyncProperty(rowsOf('"', "x", "z\ny", ", "), fc.integer({ min: 1, max: 400 }), async (rows, size) => {
        expect(await inPieces(Papa.unparse([["label", "text"], ...rows], { delimiter, newline: "\n" }), size)).toEqual(
          rows,
        );
      }),
      { seed: 1, numRuns: 200 },
    ),
  );

  test("a stray quotation mark in CSV swallows nothing", async () => {
    const text = readFileSync(input("stray-quotes.tsv"), "utf8").replace(",", "").replaceAll("\t", ",");
    expect(await textsOf(scratch().file("a.csv", text))).toHaveLength(5);
  });

  test("JSON is found by its content, as lines or as an array", async () => {
    const { file } = scratch();
    expect(await textsOf(file("a.json", JSON.stringify([{ text: "one" }, { text: "two" }], null, 2)))).toEqual([
      "one",
      "two",
    ]);
    await expect(textsOf(file("b", '{"body": "one"}\n'))).rejects.toThrow(/"body".*`textField`/);
  });

  test("WikiExtractor's escapes are undone, and a file that is cut short is refused", async () => {
    const { file } = scratch();
    const block = '<doc id="7" url="u" title="T">\nT\n\nR&amp;D\n</doc>\n';
    expect(await textsOf(file("a.gz", gzipSync(block)))).toEqual(["T\n\nR&D"]);
    await expect(textsOf(file("b", block + block.slice(0, -8)))).rejects.toThrow(/line 6.*cut short/);
  });
});

test.each([
  ["ruby", "｜停車場《ていしゃば》で汽車《きしゃ》を［＃「を」に傍点］見た", "停車場で汽車を見た"],
  ["brackets that are no ruby", "話題の《速報》と、《ひまわり》", "話題の《速報》と、《ひまわり》"],
  [
    "titles",
    "映画《となりのトトロ》と代表作《ひまわり》を眺《なが》める",
    "映画《となりのトトロ》と代表作《ひまわり》を眺める",
  ],
  ["radicals and ligatures", "⻑崎の⽔ ﬁne", "長崎の水 fine"],
  ["decomposed letters", "cafe\u0301 \u1112\u1161\u11ab", "café 한"],
  ["emoji", "❤\ufe0f", "❤\ufe0f"],
])("%s is spelt plainly", (_, text, plain) => {
  expect(createTokenizer({ tokenizer: "whitespace" })(text).join(" ")).toBe(plain);
});

describe("several languages", () => {
  const japanese = "猫が魚を食べた。\n犬は公園を走る\n";
  const english = "The well-known cat doesn't eat fish, they say.\n";
  const tokens = "the cat eats fish\n";

  test.each([
    ["prose", english],
    ["tokens", tokens],
  ])("Japanese and English %s give the same words in either order, and within a file", async (_, other) => {
    const { file } = scratch();
    const [ja, en] = [japanese.repeat(9000), other.repeat(9000)];
    const counts = async (...texts) =>
      Object.fromEntries(await count({ paths: texts.map((text, index) => file(`${index}.txt`, text)) }));
    const expected = { ...(await counts(ja)), ...(await counts(en)) };
    expect(expected).toMatchObject({ 猫: 9000, 公園: 9000, cat: 9000 });
    expect(await counts(en, ja)).toEqual(expected);
    expect(await counts(ja, en)).toEqual(expected);
    expect(await counts(en + ja)).toEqual(expected);
  });

  test("each line stays in its place, and the saved file splits queries alike", async () => {
    const text = english.repeat(3000) + (japanese + english).repeat(20);
    const { file } = scratch();
    expect((await linesOf(file("a.txt", text))).slice(3000, 3003).map(([first]) => first)).toEqual(["猫", "犬", "The"]);
    await save(await train(file("a.txt"), { dim: 4, epochs: 1 }), file("a.safetensors"));
    expect(createTokenizer((await load(file("a.safetensors"))).textSettings)("猫が魚を食べた。")).toContain("食べ");
  });

  test("Chinese and Thai among Japanese are split as they are alone", async () => {
    const others = ["我昨天读了这本书，非常好看。", "วันนี้อากาศดีมากครับ"];
    expect((await linesOf([japanese.repeat(20), ...others])).slice(-2)).toEqual(await linesOf(others));
  });

  test("Japanese that is already tokens, and a tokenizer that is named, are left alone", async () => {
    const segmented = "モーニング娘。 が 取り扱い説明書 を 読む 。";
    expect(await linesOf([...Array(50).fill("猫 が 魚 を 食べ た 。"), segmented])).toContainEqual(
      segmented.split(" "),
    );
    expect(await linesOf(["猫が魚を食べた。"], { tokenizer: "whitespace" })).toEqual([["猫が魚を食べた。"]]);
  });
});

test("a file of the first release goes on splitting text as it did, after it is saved again too", async () => {
  const path = scratch().file("again.safetensors");
  await save(await load(fixture("version-1/plain.safetensors")), path);
  const text = "cafe\u0301 ⽔";
  expect(createTokenizer((await load(path)).textSettings)(text).join(" ")).toBe(text);
});

test("vector files in a corpus's folder are left out, whatever their names", async () => {
  const { folder, file } = scratch();
  const vectors = randomEmbedding(20, 5);
  mkdirSync(file("sub"));
  for (const format of ["safetensors", "word2vec-text", "word2vec-binary", "glove", "npy", "parquet", "projector"])
    await save(vectors, file(`sub/${format}.txt`), { format });
  await save(vectors, file("m.npy"));
  file("packed", gzipSync(readFileSync(file("sub/glove.txt"))));
  file("prices.txt", "3 2\napples cost 1.5\npears cost 2.5\n");
  expect((await count(folder)).map(([word]) => word).sort()).toEqual([
    "1.5",
    "2",
    "2.5",
    "3",
    "apples",
    "cost",
    "pears",
  ]);
});
