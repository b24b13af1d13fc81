import { describe, expect, test } from "vitest";
import { readScoredPairs } from "../../dist/evaluate/scored-pairs.js";
import { readWordPairs, readWords } from "../../dist/io/tables/word-list.js";
import { scratch } from "../support.js";
import { caseOf, input } from "./cases.js";

const UTF_8 = { encoding: "utf-8" };

describe("scored pairs", () => {
  const PAIRS = [
    ["tiger", "cat", 7.5],
    ["book", "paper", 6],
    ["stock", "egg", 1.5],
    ["king", "queen", 8.5],
  ];
  const pairsIn = async (path, options) =>
    (await readScoredPairs(path, { ...UTF_8, ...options }))
      .map(({ first, second, score }) => [first, second, score])
      .sort();
  const table = (header, row) =>
    scratch().file("pairs", [header ?? [], PAIRS.map((pair, index) => row(...pair, index))].flat().join("\n"));

  test.each(["spread-before-mean.csv", "relation-first.tsv"])("%s gives the words and their mean", async (file) => {
    expect(await pairsIn(input(file))).toEqual(PAIRS.toSorted());
  });

  test.each([
    ["Word 1;Word 2;SD (sim);Similarity", (a, b, score) => `${a};${b};0,5;${String(score).replace(".", ",")}`],
    ["word1,word2,mean_freq,score", (a, b, score) => `${a},${b},500,${score}`],
    ["w1,w2,n_ratings,rating_var,rating_avg", (a, b, score) => `${a},${b},13,1.2,${score}`],
    ["relation\tleft\tright\tscore", (a, b, score, row) => `${row ? "synonym" : "part"}\t${a}\t${b}\t${score}`],
    [undefined, (a, b, score, row) => `${row + 1},${a},${b},N,${score}`],
    [undefined, (a, b, score) => `${score}\t${a}\t${b}`],
    ["# i = identical tokens", (a, b, score, row) => `${"iSht"[row]}\t${a}\t${b}\t${score}`],
  ])("layout %# gives the same", async (header, row) =>
    expect(await pairsIn(table(header, row))).toEqual(PAIRS.toSorted()),
  );

  test.each([
    [(a, b, score) => `${a},${b},0.5,${score}`, /column 3.*column 4.*`scoreColumn`/, { scoreColumn: "4" }],
    [(a, b, score) => `${a}-${b},${a},${b},${score}`, /column 1.*column 3.*`wordColumns`/, { wordColumns: "2,3" }],
  ])("ambiguous layout %# is refused, and the option settles it", async (row, message, options) => {
    await expect(pairsIn(table(undefined, row))).rejects.toThrow(message);
    expect(await pairsIn(table(undefined, row), options)).toEqual(PAIRS.toSorted());
  });
});

describe("lists of words", () => {
  const wordsOf = (text) => readWords(scratch().file("list.txt", text), UTF_8);

  test("may be typed on one line", async () => {
    expect(await readWords(input("words-one-line.txt"), UTF_8)).toEqual(caseOf("words-one-line.txt").words);
    expect(await wordsOf("犬、猫\n")).toEqual(["犬", "猫"]);
    expect(await wordsOf("a,b,c\nd,word\n")).toEqual(["a", "b", "c", "d", "word"]);
    await expect(wordsOf("dog cat king queen\n")).rejects.toThrow(/may be several words/);
  });

  test.each([
    "0,dog\n1,cat\n",
    "dog 12\ncat 3\n",
    "12 dog\n3 cat\n",
    '["dog", "cat"]',
    "rank\tword\n1\tdog\n2\tcat\n",
    "Wort;Anzahl\ndog;12\ncat;3\n",
  ])("%j has two", async (text) => {
    expect(await wordsOf(text)).toEqual(["dog", "cat"]);
  });

  test("pairs follow their headings, and pass over row numbers", async () => {
    const pairsOf = (text) => readWordPairs(scratch().file("pairs", text), UTF_8);
    expect(await pairsOf("target,source\n犬,dog\n")).toEqual([["dog", "犬"]]);
    expect(await pairsOf("1\tdog\t犬\n2\tcat\t猫\n")).toEqual([
      ["dog", "犬"],
      ["cat", "猫"],
    ]);
  });
});

test("a first pair with a spoilt score is no header, and numbered headings give the words' order", async () => {
  const read = (text) => readScoredPairs(scratch().file("pairs", text), UTF_8);
  await expect(read("a,b,#DIV/0!\nc,d,1\ne,f,2\n")).rejects.toThrow(/line 1/);
  expect(await read("score,word2,word1\n1,animal,dog\n")).toMatchObject([{ first: "dog", second: "animal" }]);
});
