import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, watch } from "node:fs";
import { expect, test } from "vitest";
import { load, save, train } from "../dist/index.js";
import {
  asText,
  COMMAND,
  fixture,
  randomEmbedding,
  rowsOf,
  scratch,
  startUmekomi,
  topicSentences,
  umekomi,
} from "./support.js";

const corpus = asText(topicSentences(3000));
const vectors = fixture("inputs/no-header.txt");

test("train reads standard input, reports on standard error and equals the library", async () => {
  const output = scratch().file("out.safetensors");
  const { status, stdout, stderr } = umekomi(
    ["train", "-", "-o", output, "--dim", "12", "--threads", "1", "--min-count", "2"],
    { input: corpus },
  );
  expect([status, stdout]).toEqual([0, ""]);
  expect(stderr).toMatch(/36,000 tokens.*Epoch 5: loss \d.*Wrote/s);
  expect(rowsOf(await load(output))).toEqual(rowsOf(await train([corpus], { dim: 12, threads: 1, minCount: 2 })));
});

test("train, expand, convert, info, analogy and evaluate work together", () => {
  const { folder, file } = scratch();
  file("corpus.txt", corpus);
  file("pairs.tsv", "t0w0\tt0w24\t9\nt0w0\tt1w24\t1\n");
  const run = (line) => {
    const { status, stdout, stderr } = umekomi([...line.split(" "), "--json", "--quiet"], { cwd: folder });
    expect([status, stderr]).toEqual([0, ""]);
    return JSON.parse(stdout);
  };
  const base = run("train corpus.txt -o base.bin --dim 8 --min-count 160 --epochs 20");
  expect(run("train corpus.txt -o donor.vec --dim 10 --epochs 20 --model cbow --loss hierarchical").words).toBe(200);
  expect(run("expand base.bin donor.vec -o all.safetensors").added).toBe(200 - base.words);
  run("convert all.safetensors all.txt --format glove");
  expect(run("info all.txt")).toMatchObject({ format: "glove", words: 200, dim: 8 });
  expect(run("analogy all.txt t0w0 - t0w1 + t3w24").neighbors[0].word).toMatch(/^t3/);
  expect(run("evaluate base.bin all.txt --similarity pairs.tsv").map(({ similarity }) => similarity.coverage)).toEqual([
    0, 1,
  ]);
});

test("similar prints the fixed JSON shape, for arguments and for standard input", () => {
  const expected = [{ word: "fox", neighbors: [{ word: "about", score: expect.closeTo(32 / Math.sqrt(14 * 77), 6) }] }];
  expect(JSON.parse(umekomi(["similar", vectors, "fox", "--top", "1", "--json"]).stdout)).toEqual(expected);
  expect(
    JSON.parse(umekomi(["similar", vectors, "--top", "1", "--json"], { input: "\ufefffox \r\n\r\n" }).stdout),
  ).toEqual(expected);
});

test("similar answers the known words and fails for the unknown", () => {
  const { status, stdout, stderr } = umekomi(["similar", vectors, "fax", "猫"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^猫\n +0\.\d{4} {2}about\n/);
  expect(stderr).toMatch(/"fax".*"fox"/);
});

test.each([
  [2, "train", /required option/],
  [2, "frobnicate", /unknown command/],
  [2, "train corpus.txt -o out.vec --dim many", /--dim must be a whole number.*"many"/],
  [2, "train corpus.txt -o out.model", /\.safetensors/],
  [2, "train corpus.txt -o ./corpus.txt", /also the input/],
  [2, "evaluate corpus.txt", /--analogies/],
  [1, "train corpus.txt -o nowhere/out.vec", /nowhere.*no such file or folder/],
  [1, "train corpus.txt -o out.vec --lr 50 --quiet", /--lr/],
  [1, "info missing.vec", /missing.vec: no such file/],
  [1, "info corpus.txt", /no known vector format/],
])("status %i, one plain line and no file for: %s", (expected, line, message) => {
  const { folder, file } = scratch();
  file("corpus.txt", corpus);
  const { status, stdout, stderr } = umekomi(line.split(" "), { cwd: folder });
  expect([status, stdout, readdirSync(folder)]).toEqual([expected, "", ["corpus.txt"]]);
  expect(stderr).toMatch(message);
  expect(stderr.trimEnd().split("\n")).toHaveLength(1);
});

test("Ctrl-C in training leaves nothing but its checkpoint", async () => {
  const { folder, file } = scratch();
  const args = ["train", file("corpus.txt", corpus), "-o", file("out.vec"), "--epochs", "1000000"];
  const child = startUmekomi(args, { env: { ...process.env, TMPDIR: folder } });
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(readdirSync(folder).filter((name) => name !== "out.vec.checkpoint")).toEqual(["corpus.txt"]);
});

test("Ctrl-C in writing keeps the old file", async () => {
  const { folder, file } = scratch();
  await save(randomEmbedding(30000, 200), file("in.bin"));
  const child = startUmekomi(["convert", file("in.bin"), file("out.vec", "old")]);
  const watcher = watch(folder, () => {
    watcher.close();
    child.kill("SIGINT");
  });
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect([readdirSync(folder), readFileSync(file("out.vec"), "utf8")]).toEqual([["in.bin", "out.vec"], "old"]);
});

test("a closed pipe ends the command quietly", () => {
  const script = 'yes fox | "$0" "$1" similar "$2" 2>&3 | head -1';
  expect(
    execFileSync("sh", ["-c", `exec 3>&1; ${script}`, process.execPath, COMMAND, vectors], { encoding: "utf8" }),
  ).toBe("fox\n");
});
