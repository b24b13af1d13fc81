import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createTokenizer, load, phrases, tokenize } from "../dist/index.js";
import { asText, collect, scratch, topicSentences, umekomi } from "./support.js";

const corpus = fc
  .array(fc.array(fc.constantFrom("a", "b", "猫", "dd", "of"), { maxLength: 12 }), { minLength: 1, maxLength: 30 })
  .filter((lines) => lines.flat().length > 0);

/** The scores from their definitions, with "of" as the connector. */
function plainScores(lines, scoring) {
  const counts = new Map();
  const add = (key) => counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const tokens of lines) {
    const places = [...tokens.keys()].filter((place) => tokens[place] !== "of");
    for (const [index, place] of places.entries()) {
      add(tokens[place]);
      if (index > 0) add(tokens.slice(places[index - 1], place + 1).join(" "));
    }
  }
  const total = lines.flat().length;
  return [...counts]
    .filter(([key, count]) => key.includes(" ") && count >= 2)
    .map(([key, count]) => {
      const [a, b] = [0, -1].map((end) => counts.get(key.split(" ").at(end)));
      return [
        key,
        scoring === "npmi"
          ? Math.log((count * total) / (a * b)) / -Math.log(count / total)
          : ((count - 2) / a / b) * counts.size,
      ];
    });
}

test.each(["word2phrase", "npmi"])("%s scores equal their definition", async (scoring) => {
  await fc.assert(
    fc.asyncProperty(corpus, async (lines) => {
      const found = await phrases(lines, { scoring, minCount: 2, threshold: 0.0123, connectors: ["of"] });
      const expected = plainScores(lines, scoring).filter(([, score]) => score > 0.0123);
      expect(Object.fromEntries(found.map(({ words, score }) => [words.join(" "), score]))).toEqual(
        Object.fromEntries(expected.map(([key, score]) => [key, expect.closeTo(score, 9)])),
      );
    }),
    { numRuns: 25 },
  );
});

test("the longest phrase at the leftmost place is joined, pass by pass, within a line", async () => {
  const list = [
    { words: ["a", "b"] },
    { words: ["a", "b", "c", "d"] },
    { words: ["b", "c"] },
    { words: ["a_b", "c"], pass: 2 },
  ];
  const lines = ["a b c d a b c x b c", "x a", "b ab c"];
  const joined = [
    ["a_b_c_d", "a_b_c", "x", "b_c"],
    ["x", "a"],
    ["b", "ab", "c"],
  ];
  expect(await collect(tokenize(lines, { phrases: list }))).toEqual(joined);
  expect(
    await collect(
      tokenize(
        lines.map((line) => line.split(" ")),
        { phrases: list },
      ),
    ),
  ).toEqual(joined);
  expect(createTokenizer({ phrases: list })(lines[0])).toEqual(joined[0]);
});

test("found phrases go through their file into training, and queries find them", async () => {
  const { file } = scratch();
  const lines = topicSentences(2000).map((tokens, index) => [
    ...tokens,
    ...([
      ["new", "york", "city"],
      ["=sum", "#1"],
    ][index % 100] ?? []),
  ]);
  const text = asText(lines);
  umekomi(["phrases", "-", "-o", file("phrases.tsv"), "--passes", "2", "--threshold", "50"], { input: text });
  const rows = readFileSync(file("phrases.tsv"), "utf8")
    .trim()
    .split("\n")
    .map((row) => row.split("\t")[0]);
  expect(rows).toEqual(["phrase", `"'=sum #1"`, "new york", "york city", "new_york city"]);
  umekomi([
    "train",
    file("corpus.txt", text),
    "-o",
    file("model.safetensors"),
    "--phrases",
    file("phrases.tsv"),
    "--dim",
    "4",
  ]);
  const model = await load(file("model.safetensors"));
  expect([model.count("new york city"), model.count("=sum_#1"), model.has("york")]).toEqual([20, 20, false]);
  expect(model.meanVector("in new york city")).toEqual(model.vector("new_york_city"));
});
