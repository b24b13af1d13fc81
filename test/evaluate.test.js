import { describe, expect, test } from "vitest";
import { Embedding, evaluate } from "../dist/index.js";
import { spearman } from "../dist/math/correlation.js";
import { scratch } from "./support.js";

const embedding = Embedding.from(
  Object.entries({
    man: [1, 0, 0],
    woman: [0, 1, 0],
    king: [1, 0, 1],
    queen: [0, 1, 1],
    KING: [-0.3, 1, 0.7],
    apple: [1, 2, -3],
  }),
);

describe("analogies", () => {
  const questions = ": royal\nMan King Woman Queen\nman king woman apple\n: unknown\nman king cat lion\n";

  test("are scored by section, over the covered questions, ignoring case", async () => {
    const { analogies } = await evaluate(embedding, { analogies: scratch().file("q.txt", questions) });
    expect(analogies).toMatchObject({ accuracy: 0.5, correct: 1, covered: 2, total: 3, coverage: 2 / 3 });
    expect(analogies.sections).toMatchObject([
      { name: "royal", accuracy: 0.5 },
      { name: "unknown", accuracy: null, total: 1 },
    ]);
  });

  test("cover fewer questions under restrict and caseSensitive", async () => {
    const analogies = scratch().file("q.txt", questions);
    expect((await evaluate(embedding, { analogies, restrict: 4 })).analogies).toMatchObject({ covered: 1, correct: 1 });
    expect((await evaluate(embedding, { analogies, caseSensitive: true })).analogies).toMatchObject({
      covered: 1,
      correct: 0,
    });
  });

  test("read the same from a spreadsheet", async () => {
    const { file } = scratch();
    const saved =
      "\ufeffMy questions,,,\r\n: royal,,,\r\nMan,King,Woman,Queen\r\n,,,\r\nman,king,woman,apple\r\n: unknown,,,\r\nman,king,cat,lion";
    expect(await evaluate(embedding, { analogies: file("q.csv", saved) })).toEqual(
      await evaluate(embedding, { analogies: file("q.txt", questions) }),
    );
  });

  test("name the line that lacks a word", async () => {
    await expect(evaluate(embedding, { analogies: scratch().file("q.txt", `${questions}a b c\n`) })).rejects.toThrow(
      /q.txt, line 6.*3 words/,
    );
  });
});

describe("similarity", () => {
  // The cosines are 0.71, 0.5 and 0, so the ranks differ by 1, 1 and 0: Spearman is 1 - 6·2 / (3·8).
  const expected = { spearman: expect.closeTo(0.5, 9), covered: 3, total: 4, coverage: 0.75 };
  const rows = [
    ["man", "king", "7.5"],
    ["king", "queen", "9"],
    ["man", "woman", "2"],
    ["man", "cat", "1"],
  ];
  const table = (format) => rows.map(format).join("\n");

  test.each([
    ["tabs and comments", `# A test\n# Word 1\tWord 2\tHuman (mean)\n${table((row) => row.join("\t"))}`],
    ["aligned spaces", table((row) => row.join("   "))],
    [
      "a title, semicolons and decimal commas",
      `Scores, final\r\n\r\nA;B;Score\r\n${table((row) => `${row.join(";").replace(".", ",")}\r`)}\n;;\r\n`,
    ],
    ["quotes", table((row) => `"${row.join('","')}"`)],
    [
      "other columns",
      `pairID,word1,word2,POS,similarity,association\n${table(([a, b, score], id) => `p${id},${a},${b},3,${score},${id}`)}`,
    ],
    ["row numbers", table((row, id) => [id, ...row].join(","))],
    ["the score first", `Score,Word 1,Word 2\n${table(([a, b, score]) => [score, a, b].join(", "))}`],
  ])("reads a table with %s", async (_, text) => {
    expect((await evaluate(embedding, { similarity: scratch().file("pairs", text) })).similarity).toMatchObject(
      expected,
    );
  });

  test("asks which column is meant where headings do not tell", async () => {
    const similarity = scratch().file("pairs", `a,b,x,y\n${table(([a, b, score], id) => [a, b, id, score].join(","))}`);
    await expect(evaluate(embedding, { similarity })).rejects.toThrow(/"x".*"y".*`scoreColumn`/);
    expect((await evaluate(embedding, { similarity, scoreColumn: "Y" })).similarity).toMatchObject(expected);
  });

  test("names the line of a missing score", async () => {
    const similarity = scratch().file("pairs", `${table((row) => row.join("\t"))}\n\nman\tapple\tn/a\n`);
    await expect(evaluate(embedding, { similarity })).rejects.toThrow(/line 6/);
  });

  test("does not take a faulty first pair for a header", async () => {
    const similarity = scratch().file("pairs", `man\tapple\tn/a\n${table((row) => row.join("\t"))}`);
    await expect(evaluate(embedding, { similarity })).rejects.toThrow(/line 1.*not two words and a score/);
  });

  test("gives tied values their mean rank", () => {
    // Ranks 1, 2.5, 2.5, 4 against 1, 2, 3, 4.
    expect(spearman([1, 5, 5, 9], [1, 2, 3, 4])).toBeCloseTo(4.5 / Math.sqrt(4.5 * 5), 12);
    expect(spearman([1, 1], [1, 2])).toBeNull();
  });
});
