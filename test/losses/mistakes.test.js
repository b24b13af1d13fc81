import { describe, expect, test } from "vitest";
import { Embedding, evaluate, load, phrases, save, train } from "../../dist/index.js";
import { fixture, scratch, umekomi } from "../support.js";

const embedding = Embedding.from([
  ["a", [1, 0]],
  ["b", [1, 1]],
  ["node.js", [0, 1]],
]);

test("a list that is missing is not taken for a word, and a word with a dot still is one", async () => {
  const { file } = scratch();
  await save(embedding, file("m.vec"));
  for (const attempt of [
    () => load(file("m.vec"), { words: "keep.list" }),
    () => load(file("m.vec"), { words: "lists/keep", wordsIn: file("corpus.txt", "a b") }),
    () => train(["a b"], { vocabulary: "keep.list" }),
    () => phrases(["a b"], { connectors: "keep.list" }),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: "MISSING_FILE" });
  expect((await load(file("m.vec"), { words: "node.js" })).words).toEqual(["node.js"]);
});

test("each of several test sets is scored under its name", async () => {
  const { folder: cwd, file } = scratch();
  await save(embedding, file("m.vec"));
  const sets = [file("up.tsv", "a\tb\t9\na\tnode.js\t1\n"), file("down.tsv", "a\tb\t1\na\tnode.js\t9\n")];
  const scores = (up, down) => ({ [up]: { spearman: expect.closeTo(1) }, [down]: { spearman: expect.closeTo(-1) } });
  expect((await evaluate(embedding, { similarity: sets })).similarity).toMatchObject(scores(...sets));
  const args = "evaluate m.vec --similarity up.tsv --similarity down.tsv".split(" ");
  expect(JSON.parse(umekomi([...args, "--json"], { cwd }).stdout)[0].similarity).toMatchObject(
    scores("up.tsv", "down.tsv"),
  );
  expect(umekomi(args, { cwd }).stdout).toMatch(/up.tsv, Spearman +1.0000.*down.tsv, Spearman +-1.0000/s);
});

describe("the command refuses", () => {
  const vectors = fixture("inputs/no-header.txt");

  test.each([
    ["train c -o a.vec -o b.vec", /--output.*already has 'a.vec'/],
    ["train c -o a.vec --dim 5 --dim 6", /--dim.*already has '5'/],
    ["train c -o a.vec --from x --from y", /--from.*already has 'x'/],
    ["info m --words a --words b", /--words.*already has 'a'/],
    ["train c -o a.vec --checkpoint --resume", /--checkpoint.*value is missing/],
  ])("%s", (line, message) => {
    expect(umekomi(line.split(" "))).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });

  test("to read two inputs from standard input", () => {
    expect(umekomi(["similar", vectors, "--words", "-"], { input: "fox\nabout\n" }).stderr).toMatch(/only one input/);
  });
});
