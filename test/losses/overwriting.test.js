import { chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Embedding, hierarchy, load, save } from "../../dist/index.js";
import { asText, randomDag, randomEmbedding, scratch, topicSentences, umekomi, umekomiInShell } from "../support.js";

async function folderOfInputs() {
  const { folder, file } = scratch();
  const text = asText(topicSentences(200));
  for (const name of ["docs", "dictionary"]) mkdirSync(file(name));
  for (const name of ["corpus.txt", "docs/a.txt", "docs/notes.svg"]) file(name, text);
  file("docs/b.jsonl", '{"text": "a b"}\n');
  file("names.txt", "単語埋め込み\n");
  file("phrases.tsv", "t0w0 t0w1\n");
  file("edges.txt", "new n1\n");
  file("dictionary/matrix.def", "1 1\n0 0 0\n");
  file("dictionary/words.csv", "a,0,0,1,x\n");
  symlinkSync(file("docs"), file("link"));
  linkSync(file("corpus.txt"), file("same.txt"));
  await save(randomEmbedding(20, 4), file("m.npy"));
  await save(randomEmbedding(20, 4), file("m.svg"), { format: "glove" });
  await save((await hierarchy(randomDag(9))).embedding, file("tree.safetensors"));
  const contents = () =>
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(file(name)).isFile())
      .map((name) => [name, readFileSync(file(name), "latin1")]);
  return { cwd: folder, contents };
}

test.each([
  "train corpus.txt -o names.txt --user-dictionary names.txt",
  "train corpus.txt -o dictionary/matrix.def --format glove --mecab-dictionary dictionary",
  "train docs -o docs/b.jsonl --format glove",
  "train link -o docs/a.txt",
  "train docs -o out.vec --plot link/notes.svg",
  "train corpus.txt -o same.txt",
  "train - -o corpus.txt < corpus.txt",
  "count corpus.txt >> corpus.txt",
  "convert m.npy names.txt --labels names.txt",
  "merge m.npy -o corpus.txt --words-in corpus.txt",
  "expand m.npy m.npy -o phrases.tsv --format glove --corpus docs --phrases phrases.tsv",
  "hierarchy edges.txt --into tree.safetensors -o tree.safetensors",
  "coverage corpus.txt --vectors m.svg --plot m.svg",
  "phrases docs -o link/b.jsonl",
  "spark docs -o docs/a.txt",
  "spark 'docs/*.txt' -o docs/a.txt",
])("an input is not overwritten by: %s", async (line) => {
  const { cwd, contents } = await folderOfInputs();
  const before = contents();
  expect(umekomiInShell(`"$@" ${line}`, [], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/is also the input/),
  });
  expect(contents()).toEqual(before);
});

test.each([
  "train corpus.txt -o out.svg --format glove --plot ./out.svg",
  "train corpus.txt -o out.npy --checkpoint out.words.txt",
  "align m.npy m.npy -o link/out.vec --save-map docs/out.vec",
])("one output does not replace another in: %s", async (line) => {
  expect(umekomi(line.split(" "), await folderOfInputs()).stderr).toMatch(/would be written twice/);
});

test.each(["/dev/stdout >> log", "- >> log", "/dev/fd/3 3>> log", "/dev/stdout | cat >> log"])(
  "the output %s is appended",
  (output) => {
    const { folder: cwd, file } = scratch();
    file("in.vec", "a 1 2\n");
    file("log", "earlier\n");
    umekomiInShell(`"$@" ${output}`, ["convert", "--format", "glove", "in.vec"], { cwd });
    expect(readFileSync(file("log"), "utf8")).toBe("earlier\na 1 2\n");
  },
);

test("a replaced file keeps its mode, whatever the umask", () => {
  const { folder: cwd, file } = scratch();
  file("in.vec", "a 1 2\n");
  chmodSync(file("out.bin", "old"), 0o664);
  umekomiInShell('umask 077; "$@"', ["convert", "in.vec", "out.bin"], { cwd });
  expect([statSync(file("out.bin")).mode & 0o777, readFileSync(file("out.bin"), "latin1")[0]]).toEqual([0o664, "1"]);
});

describe.each([
  ["npy", "npy", "words.txt"],
  ["projector", "tsv", "metadata.tsv"],
])("the word list of a %s file", (format, extension, ending) => {
  const of = (word) => Embedding.from([[word, [0.5, 2]]]);

  test("is its own, whatever the names", async () => {
    const { file } = scratch();
    const names = ["m.a", "m.b", `m.${extension}`, `m.${extension.toUpperCase()}.gz`];
    for (const name of names) await save(of(name), file(name), { format });
    for (const name of names) expect((await load(file(name))).words).toEqual([name]);
  });

  test("never replaces that of another file, or a file of the user's", async () => {
    const { file } = scratch();
    await save(of("first"), file(`m.${extension}`));
    await expect(save(of("second"), file("m", "old"), { format })).rejects.toThrow(/would replace.*belongs to/);
    file(`mine.${ending}`, "keep\n");
    await expect(save(of("second"), file(`mine.${extension}`))).rejects.toThrow(/would replace/);
    expect([(await load(file(`m.${extension}`))).words, readFileSync(file(`mine.${ending}`), "utf8")]).toEqual([
      ["first"],
      "keep\n",
    ]);
  });

  test("is found where the first release put it, unless another file has that name", async () => {
    const { file } = scratch();
    await save(of("old"), file(`m.${extension}`));
    renameSync(file(`m.${extension}`), file("m.a"));
    expect((await load(file("m.a"))).words).toEqual(["old"]);
    file(`m.${extension}`, "another");
    await expect(load(file("m.a"))).rejects.toThrow(/no word list/);
  });
});

test.each([
  ["convert m.svg m.words.txt", /holds the words of m.npy/],
  ["align m.npy m.npy -o out.vec --save-map m.words.txt", /holds the words of m.npy/],
  ["phrases corpus.txt -o m.words.txt", /holds the words of m.npy/],
  ["train corpus.txt -o - --plot /dev/stdout", /written twice/],
])("%s is refused", async (line, message) => {
  const { cwd, contents } = await folderOfInputs();
  const before = contents();
  const { stdout, stderr } = umekomi(line.split(" "), { cwd });
  expect([stdout, stderr, contents()]).toEqual(["", expect.stringMatching(message), before]);
});

test("a report keeps out of a map that goes to standard output", async () => {
  const { cwd } = await folderOfInputs();
  const { stdout, stderr } = umekomi("align m.npy m.svg --save-map - -o z.vec".split(" "), { cwd });
  expect([stdout.includes("Fitted"), stderr.includes("Fitted")]).toEqual([false, true]);
});
