import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { compileDictionary, createTokenizer, load, save, tokenize, train } from "../../dist/index.js";
import { allKeys, buildDoubleArray, findValue } from "../../dist/text/tokenizer/japanese/double-array.js";
import { collect, scratch, umekomi } from "../support.js";
import { caseOf, input } from "./cases.js";

const tokensOf = async (text, options) => (await collect(tokenize([text], options))).flat();
const entry = (word, lemma = word) => `${word},1288,1288,-3000,名詞,固有名詞,一般,*,*,*,${lemma},ヨミ,ヨミ\n`;

test.each([
  ["dictionary-widths.txt", "userDictionary"],
  ["dictionary-quoted.csv", "userDictionary"],
  ["phrases-capitals.txt", "phrases"],
])("%s gives its stated tokens", async (file, option) => {
  const { text, tokens } = caseOf(file);
  expect(await tokensOf(text, { [option]: input(file), lowercase: option === "phrases" })).toEqual(tokens);
});

test("typed phrases are cut as the text is", async () => {
  const phrases = scratch().file("phrases.txt", "St. Louis\nNew_York\n");
  expect(await tokensOf("From St. Louis to New York.", { phrases })).toEqual([
    "From",
    "St_._Louis",
    "to",
    "New_York",
    ".",
  ]);
});

test("a base form with a space is one token in every output, and follows the letter case", async () => {
  const { text } = caseOf("dictionary-space.csv");
  const userDictionary = input("dictionary-space.csv");
  expect(umekomi(["tokenize", "--lemma", "--user-dictionary", userDictionary], { input: text }).stdout).toBe(
    "Blue_Moon を 見る た\n",
  );
  expect(await tokensOf(`BLUE MOONと${text}`, { userDictionary, lemma: true, lowercase: true })).toEqual([
    "blue_moon",
    "と",
    "blue_moon",
    "を",
    "見る",
    "た",
  ]);
});

/** A dictionary of three words, with a matrix of two ids. */
function tinySources(pack = (text) => text, extension = "") {
  const { folder, file } = scratch();
  file(`matrix.def${extension}`, pack("2 2\r\n0 0 0\r\n0 1 -5\r\n1 0 7\r\n1 1 100"));
  file("char.def", "DEFAULT 0 1 0\nSPACE 0 1 0\n0x0020 SPACE\n");
  file("unk.def", "DEFAULT,1,1,9000,名詞,*\nSPACE,1,1,9000,空白,*\n");
  file(
    `words.csv${extension}`,
    pack(["星", "星降", "る丘"].map((word) => `${word},1,1,10,名詞,*,*,*,*,*,${word}\n`).join("")),
  );
  return folder;
}

function withCache() {
  const { folder } = scratch();
  vi.stubEnv("XDG_CACHE_HOME", folder);
  onTestFinished(() => vi.unstubAllEnvs());
  return () => readdirSync(join(folder, "umekomi/dictionaries"));
}

describe("compiling", () => {
  test("the trie holds each key once, with its equal keys in their order", () =>
    fc.assert(
      fc.property(
        fc.array(
          fc.uint8Array({ minLength: 1, maxLength: 4, max: 3 }).map((key) => key.map((byte) => 85 * byte)),
          { minLength: 1, maxLength: 300, size: "max" },
        ),
        (keys) => {
          const starts = Uint32Array.from({ length: keys.length + 1 }, (_, end) =>
            keys.slice(0, end).reduce((sum, key) => sum + key.length, 0),
          );
          const { trie, order } = buildDoubleArray(
            { bytes: Buffer.concat(keys), starts },
            (first, end) => 512 * first + end,
          );
          const found = [...allKeys(Buffer.from(trie.buffer, 0, trie.byteLength))].flatMap(([key, value]) =>
            Array.from(order.subarray(value >> 9, value & 511), (index) => [[...key], index]),
          );
          expect(findValue(Buffer.from(trie.buffer), Buffer.of(1))).toBeUndefined();
          expect(found).toEqual(
            keys
              .map((key, index) => [[...key], index])
              .sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
          );
        },
      ),
      { seed: 1, numRuns: 30 },
    ));

  test("packed sources give MeCab's matrix and the same tokens as plain ones, and are compiled only once", async () => {
    const cached = withCache();
    const [mecabDictionary, notices] = [tinySources(gzipSync, ".gz"), []];
    const expected = createTokenizer({ mecabDictionary: tinySources() })("星降る丘");
    for (const _ of [1, 2])
      expect(await tokensOf("星降る丘", { mecabDictionary, onNotice: (notice) => notices.push(notice) })).toEqual(
        expected,
      );
    expect([expected, cached().length, notices.filter((notice) => /Compiling/.test(notice)).length]).toEqual([
      ["星降", "る丘"],
      1,
      1,
    ]);
    const output = scratch().file("out");
    await compileDictionary(mecabDictionary, output);
    expect(readFileSync(join(output, "matrix.bin"))).toEqual(Buffer.from(Int16Array.of(2, 2, 0, 7, -5, 100).buffer));
  });

  test("a bad line of the matrix is named, and another's dictionary is not replaced", async () => {
    const [folder, other] = [tinySources(), tinySources()];
    writeFileSync(join(other, "dicrc"), "cost-factor = 800\n");
    await expect(compileDictionary(folder, other)).rejects.toMatchObject({ code: "WOULD_OVERWRITE" });
    writeFileSync(join(folder, "matrix.def"), "2 2\n0 0 1\n0 2 1\n");
    await expect(compileDictionary(folder, scratch().file("out"))).rejects.toThrow(/matrix.def, line 3/);
  });

  test("a large user dictionary goes to the cache and not into the embedding, which finds it again", async () => {
    const cached = withCache();
    const { file } = scratch();
    const userDictionary = [
      file("seed.csv", Array.from({ length: 170_000 }, (_, row) => entry(`星降る丘${row}号線`)).join("")),
      file("mine.txt", "月見る猫\n"),
    ];
    const text = "星降る丘169999号線の月見る猫";
    await save(await train(Array(9).fill(text), { userDictionary, dim: 2, sample: 0 }), file("m.safetensors"));
    expect([readFileSync(file("m.safetensors")).length < 5000, cached().length]).toEqual([true, 1]);
    expect(umekomi(["tokenize", "--vectors", file("m.safetensors")], { input: text }).stdout).toBe(
      "星降る丘169999号線 の 月見る猫\n",
    );
  });
});

describe("user dictionaries", () => {
  test("may be several, packed or compiled, and an error names the one at fault", async () => {
    const { file } = scratch();
    await compileDictionary(file("a.csv", entry("ＡＢ丘")), file("out"), { normalize: false });
    const userDictionary = [
      file("out/user.dic"),
      file("b.csv.gz", gzipSync(entry("星降る丘").replaceAll(",", "\t"))),
      file("c.txt", "月見る猫\n"),
    ];
    expect(await tokensOf("ＡＢ丘と星降る丘と月見る猫", { userDictionary })).toEqual([
      "AB丘",
      "と",
      "星降る丘",
      "と",
      "月見る猫",
    ]);
    expect(await tokensOf("AB丘と", { userDictionary: userDictionary[0], lowercase: true })).toEqual(["ab丘", "と"]);
    await expect(
      tokensOf("猫", { userDictionary: [file("c.txt"), file("d.csv", "猫,9999,1,1,名詞\n")] }),
    ).rejects.toThrow(/d.csv, line 1/);
  });

  test("that a dicrc names are used, also after the folder has moved", async () => {
    const { file } = scratch();
    expect(umekomi(["dictionary", file("a.csv", entry("星降る丘")), "-o", file("out")]).stdout).toMatch(/Compiled 1 /);
    cpSync(file("out"), file("moved"), { recursive: true });
    file("moved/dicrc", "; userdic = no.dic\nuserdic = /elsewhere/user.dic\n");
    const embedding = await train(Array(9).fill("星降る丘に行く"), {
      mecabDictionary: file("moved"),
      dim: 2,
      sample: 0,
    });
    await save(embedding, file("m.safetensors"));
    expect(createTokenizer((await load(file("m.safetensors"))).textSettings)("星降る丘へ")).toEqual(["星降る丘", "へ"]);
  });

  test("that were compiled for another system dictionary are refused, even where their ids would fit", async () => {
    const { file } = scratch();
    mkdirSync(file("tiny"));
    await compileDictionary(tinySources(), file("tiny"));
    await compileDictionary(file("a.csv", "星降る丘,1,1,1,名詞\n"), file("out"), { mecabDictionary: file("tiny") });
    for (const userDictionary of [file("out/user.dic"), [file("b.txt", "月見る猫"), file("out/user.dic")]])
      await expect(tokensOf("猫", { userDictionary })).rejects.toThrow(
        /user.dic was compiled for another system dictionary/,
      );
  });
});
