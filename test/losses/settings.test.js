import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { align, createTokenizer, Embedding, expand, hierarchy, load, merge, save, train } from "../../dist/index.js";
import { LexiconBuilder } from "../../dist/text/tokenizer/japanese/lexicon-builder.js";
import { answersOf } from "../released/answers.js";
import {
  cosine,
  firstWords,
  fixture,
  linearView,
  mean,
  randomDag,
  scratch,
  topicSentences,
  umekomi,
} from "../support.js";

const quick = { dim: 8, sample: 0, minCount: 1, threads: 1 };
const JAPANESE = ["単語埋め込みで猫が魚を食べた。", "USBを買った。new york"];
const text = [
  ...topicSentences(1500).map((tokens) => tokens.join(" ").replace(/\d/g, (digit) => "abcdefghij"[digit])),
  ...JAPANESE,
];
const userDictionary = { name: "names.txt", entries: "単語埋め込み\n" };
const rich = await train(text, {
  ...quick,
  lemma: true,
  lowercase: true,
  userDictionary,
  phrases: [{ words: ["new", "york"] }],
  subwords: "2-3",
  buckets: 3000,
});
const foreign = linearView(firstWords(rich, 150), 8, 3);

async function savedAndLoaded(embedding) {
  const path = scratch().file("again.safetensors");
  await save(embedding, path);
  return load(path);
}

describe("a derived embedding", () => {
  const derivations = {
    "expand as the donor": async () => (await expand(foreign, rich)).embedding,
    "expand as the base": async () => (await expand(rich, foreign)).embedding,
    "expand into a base with plainer settings": async () =>
      (
        await expand(
          await train(text.slice(0, -2), { ...quick, from: foreign, lowercase: true, freeze: true, maxVocab: 100 }),
          rich,
        )
      ).embedding,
    align: async () => (await align(rich, foreign)).embedding,
    merge: async () => (await merge([foreign, rich])).embedding,
    "merge from a start": async () => (await merge([rich], { from: rich })).embedding,
    "training on text": () => train(text, { from: rich, epochs: 1 }),
    "training on arrays of tokens": () => train(topicSentences(50), { from: rich, epochs: 1, sample: 0 }),
  };

  test.each(Object.keys(derivations))("by %s splits text as its source did", async (name) => {
    const embedding = await savedAndLoaded(await derivations[name]());
    expect(embedding.vector("食べました")).toEqual(embedding.vector("食べる"));
    expect(createTokenizer(embedding.textSettings)("単語埋め込みでNew Yorkを買った")).toEqual([
      "単語埋め込み",
      "で",
      "new_york",
      "を",
      "買う",
      "た",
    ]);
  });

  test.each([
    ["align", async (from) => (await align(from, linearView(from, 8, 5))).embedding],
    ["training", (from) => train(["tawa fresh tawb fresh"], { ...quick, from })],
    ["training a shard", (from) => train(["猫 tawa 猫"], { ...quick, lr: 1e-6, from, vocabulary: ["tawa", "猫"] })],
    ["merge", async (from) => (await merge([foreign, from])).embedding],
    ["expand", async (from) => (await expand(from, foreign)).embedding],
  ])("by %s keeps each word's origin", async (_, derive) => {
    const { embedding: expanded } = await expand(foreign, rich, { names: ["news"] });
    const derived = await savedAndLoaded(await derive(expanded));
    expect([derived.origin("猫"), derived.origin("tawa")]).toEqual([
      { donor: "news", confidence: expanded.origin("猫").confidence },
      undefined,
    ]);
  });

  test.each([
    ["mse", 0.999],
    ["procrustes", 0.95],
    ["sharpened", 0.95],
  ])("by align with %s puts an unknown word where the map puts its vector", async (method, least) => {
    const { embedding, map } = await align(rich, foreign, { method });
    const unknown = ["tawaa", "tcwbtc", "thwch", "tfwdf"];
    const expected = await map.apply(Embedding.from(unknown.map((word) => [word, rich.vector(word)])));
    const saved = await savedAndLoaded(embedding);
    expect(mean(unknown.map((word) => cosine(saved.vector(word), expected.vector(word))))).toBeGreaterThan(least);
  });

  test("by hierarchy into it, or by merge, keeps edges and origins", async () => {
    const { embedding: tree } = await hierarchy(randomDag(40), { dim: 3 });
    const marked = tree.derive({
      provenance: { names: ["x"], donors: new Uint32Array(40).fill(1), confidences: new Float32Array(40) },
    });
    const { embedding } = await hierarchy([["new", "n9"]], { into: (await merge([marked, marked])).embedding });
    expect([embedding.origin("n9")?.donor, embedding.origin("new"), embedding.isA("new", "n0") > 0.5]).toEqual([
      "x",
      undefined,
      true,
    ]);
  });
});

test("wordsIn splits a corpus as the file does, and takes tokens as they are", async () => {
  const { file } = scratch();
  await save(rich, file("rich.safetensors"));
  const wordsIn = async (corpus) =>
    (await load(file("rich.safetensors"), { wordsIn: file("corpus.txt", corpus) })).words.toSorted();
  expect(await wordsIn("単語埋め込みを食べました")).toEqual(["た", "を", "単語埋め込み", "食べる"]);
  expect(await wordsIn("new_york USB 猫 食べ た")).toEqual(["new_york", "usb", "た", "猫", "食べる"]);
});

test("an embedding without settings splits every text the same way", () => {
  const axes = (...words) => Embedding.from(words.map((word, row) => [word, words.map((_, i) => Number(i === row))]));
  const english = axes("cat", "c++", "dog");
  expect([...english.meanVector("dog, c++")]).toEqual([0, 0.5, 0.5]);
  expect([...english.meanVector(`${"so ".repeat(200)}dog, c++`)]).toEqual([0, 0.5, 0.5]);
  const japanese = axes("が", "東京", "大学");
  for (const text of ["東京大学院生 大学", "東京大学院生 大学 を 見 た"])
    expect(japanese.meanVector(text)).toEqual(japanese.meanVector("東京大学院生。大学"));
});

describe("dictionaries", () => {
  test("a user dictionary travels in the file, and its folder does not", async () => {
    const { folder, file } = scratch();
    await save(
      await train(JAPANESE, { ...quick, userDictionary: file("names.txt", "単語埋め込み\n") }),
      file("m.safetensors"),
    );
    rmSync(file("names.txt"));
    expect(readFileSync(file("m.safetensors"), "latin1")).not.toContain(folder);
    const { stdout } = umekomi(["vector", file("m.safetensors"), "単語埋め込みよ", "--json"]);
    expect(JSON.parse(stdout).vector).toEqual([...(await load(file("m.safetensors"))).vector("単語埋め込み")]);
  });

  test("tokenizers with other user dictionaries take turns in one memory", () => {
    const [plain, named] = [createTokenizer({ lemma: true }), createTokenizer({ lemma: true, userDictionary })];
    expect([plain, named, plain, named].map((split) => split("単語埋め込み").length > 1)).toEqual([
      true,
      false,
      true,
      false,
    ]);
  });

  test("a system dictionary is stored by name, and asked for only when it is needed", async () => {
    const [author, { file, folder: cwd }] = [scratch(), scratch()];
    const sources = {
      "matrix.def": "1 1\n0 0 0\n",
      "char.def": "DEFAULT 0 1 0\nSPACE 0 1 0\n0x0020 SPACE\n",
      "unk.def": "DEFAULT,0,0,999,x\nSPACE,0,0,999,x\n",
      "words.csv": "ab,0,0,1,x\nc,0,0,1,x\n",
    };
    mkdirSync(author.file("tiny"));
    for (const [name, content] of Object.entries(sources)) author.file(`tiny/${name}`, content);
    await save(await train(["abcab"], { ...quick, mecabDictionary: author.file("tiny") }), file("m.safetensors"));
    expect(readFileSync(file("m.safetensors"), "latin1")).not.toContain(author.folder);
    const vector = (...args) => umekomi(["vector", "m.safetensors", ...args], { cwd });

    const word = vector("ab").stdout;
    expect(vector("abab").stderr).toMatch(/MeCab dictionary "tiny".*--mecab-dictionary/);
    cpSync(author.file("tiny"), file("right"), { recursive: true });
    author.file("tiny/words.csv", "abab,0,0,1,x\n");
    expect(vector("abab", "--mecab-dictionary", author.file("tiny")).stderr).toMatch(/holds another/);
    expect([vector("abab", "--mecab-dictionary", "right").stdout, word.length > 0]).toEqual([word, true]);
    renameSync(file("right"), file("tiny"));
    expect(vector("abab").stdout).toBe(word);
  });

  describe("that a file of version 1 names by its path", () => {
    const expected = JSON.parse(readFileSync(fixture("version-1/answers.json")))["user-dictionary"];
    const meansOf = async (path, options) => answersOf(await load(path, options)).means;

    /** The fixture, as it would be had its author kept the dictionary at `path`. */
    function naming(path) {
      const bytes = readFileSync(fixture("version-1/user-dictionary.safetensors"));
      const end = 8 + bytes.readUInt32LE();
      const header = Buffer.from(bytes.toString("utf8", 8, end).replace(/[^"]*user-dictionary.txt/, path));
      return scratch().file(
        "old.safetensors",
        Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, bytes.subarray(end)]),
      );
    }

    test("are used on the author's machine, and go into the next file", async () => {
      const { folder, file } = scratch();
      const old = naming(file("names.txt", "単語埋め込み\n未使用の名前\n"));
      expect(await meansOf(old)).toEqual(expected.means);
      umekomi(["convert", old, file("new.safetensors")]);
      rmSync(file("names.txt"));
      expect(readFileSync(file("new.safetensors"), "latin1")).not.toContain(folder);
      expect(await meansOf(file("new.safetensors"))).toEqual(expected.means);
    });

    test("are asked for elsewhere, and another file at that path is not taken in", async () => {
      const { file } = scratch();
      const old = naming(file("names.txt", "private\nnotes\n"));
      umekomi(["convert", old, file("new.safetensors")]);
      expect(readFileSync(file("new.safetensors"), "latin1")).not.toContain("private");
      for (const path of [old, file("new.safetensors")]) {
        const embedding = await load(path);
        expect(() => embedding.meanVector("猫")).toThrow(expect.objectContaining({ code: "DICTIONARY_NEEDED" }));
        expect(await meansOf(path, { userDictionary: file("mine.txt", "単語埋め込み\n") })).toEqual(expected.means);
      }
    });
  });
});

test("user entries add up, also from a compiled dictionary", async () => {
  const entry = { surface: "魚猫大福", leftId: 1285, rightId: 1285, cost: 0, feature: "名詞,一般,*,*,*,*,*" };
  const lexicon = new LexiconBuilder([1316, 1316]);
  lexicon.add(entry);
  const compiled = { name: "more.dic", entries: Buffer.concat([...lexicon.file({ isUser: true })]) };
  const other = await train(text, { ...quick, lowercase: true, userDictionary: compiled });
  const updated = await train(text, { ...quick, from: rich, userDictionary: compiled });
  for (const { textSettings } of [(await merge([other, rich])).embedding, updated])
    expect(createTokenizer(textSettings)("魚猫大福と単語埋め込み")).toEqual(["魚猫大福", "と", "単語埋め込み"]);
});
