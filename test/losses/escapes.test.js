import fc from "fast-check";
import { expect, test } from "vitest";
import { load, save } from "../../dist/index.js";
import { parsePrintable, printable } from "../../dist/wording.js";
import { randomEmbedding, renamed, scratch, umekomi } from "../support.js";

const WORDS = ["\x1b[2J", "\x9b31m", "\x07bell", "\\x1b"];
const CONTROL = /[^\P{Cc}\t\n]/u;

test.each([
  "count corpus.txt",
  "count corpus.txt --json",
  "tokenize corpus.txt --json",
  "similar m.bin w9 --top 50",
  "similar m.bin w9 --top 50 --csv",
  "similar m.bin w9 --top 50 --json",
  "similar m.bin \x9b31",
  "classes m.bin --classes 2 --csv",
  "compare m.bin m.bin --csv",
  "info m.bin",
  "info \x1b[2J.bin",
  "coverage corpus.txt --vectors other.bin",
])("no control character is printed by %j", async (line) => {
  const { folder: cwd, file } = scratch();
  file("corpus.txt", WORDS.join(" "));
  await save(randomEmbedding(2, 2), file("other.bin"));
  await save(
    renamed(randomEmbedding(20, 4), (word, row) => WORDS[row] ?? word),
    file("m.bin"),
  );
  const { stdout, stderr } = umekomi(line.split(" "), { cwd });
  expect(stdout + stderr).toMatch(/\\(x|u00)(1b|9b)/);
  expect(stdout + stderr).not.toMatch(CONTROL);
});

test("a printed word reads back", () => {
  const word = fc
    .array(fc.constantFrom("\\", "x", "1", "b", "5c", "\x1b", "\x9b", "\t", "猫"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(word, (text) => parsePrintable(printable(text)) === text),
    { numRuns: 2000 },
  );
});

test("what count prints still serves as a list of counts and as a vocabulary", async () => {
  const { file } = scratch();
  const input = WORDS.join(" ");
  const counts = umekomi(["count", "--combine"], { input: umekomi(["count"], { input }).stdout }).stdout;
  umekomi(["train", "-", "-o", file("m.safetensors"), "--sample", "0", "--vocabulary", file("counts", counts)], {
    input,
  });
  expect((await load(file("m.safetensors"))).words.toSorted()).toEqual(WORDS.toSorted());
});
