import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { load, save, train } from "../../dist/index.js";
import {
  asText,
  firstWords,
  linearView,
  randomDag,
  randomEmbedding,
  rowsOf,
  scratch,
  topicSentences,
  umekomi,
  umekomiInShell,
} from "../support.js";

/** Each command that writes: its arguments for an input and an output, and the names of those. */
const WRITERS = {
  train: [(input, output) => ["train", input, "-o", output, "--dim", "400", "--epochs", "1"], "corpus.txt", "out.txt"],
  hierarchy: [
    (input, output) => ["hierarchy", input, "-o", output, "--dim", "30", "--epochs", "1"],
    "edges.txt",
    "out.txt",
  ],
  expand: [(input, output) => ["expand", input, "donor.bin", "-o", output], "base.bin", "out.vec"],
  align: [(input, output) => ["align", input, "donor.bin", "-o", output], "base.bin", "out.npy"],
  merge: [(input, output) => ["merge", input, "donor.bin", "-o", output], "base.bin", "out.safetensors"],
  convert: [(input, output) => ["convert", input, output], "base.bin", "out.parquet"],
  phrases: [
    (input, output) => ["phrases", input, "-o", output, "--min-count", "1", "--threshold", "-1"],
    "corpus.txt",
    "out.tsv",
  ],
  plot: [(input, output) => ["plot", input, "-o", output], "base.svg", "out.svg"],
};

test.each(Object.keys(WRITERS))(
  "%s loses nothing to a write that fails, a missing folder or its own input",
  async (name) => {
    const [argumentsFor, input, output] = WRITERS[name];
    const { folder: cwd, file } = scratch();
    const points = randomEmbedding(1500, 12);
    file("corpus.txt", asText(topicSentences(500)));
    file("edges.txt", asText(randomDag(300)));
    for (const base of ["base.bin", "base.svg"])
      await save(firstWords(points, 1000), file(base), { format: "word2vec-binary" });
    await save(linearView(points, 12, 2), file("donor.bin"));
    file(output, "old");
    const contents = () => readdirSync(cwd).map((each) => [each, readFileSync(file(each), "latin1")]);
    const before = contents();

    // A cap on the size of files fails a write as a full disk does.
    const env = { ...process.env, TMPDIR: scratch().folder };
    const capped = umekomiInShell('ulimit -f 60; exec "$@"', argumentsFor(input, output), { cwd, env });
    expect([capped.status, capped.stderr]).toEqual([
      1,
      expect.stringMatching(/error: Cannot write out\S+: the file is larger/),
    ]);
    expect(umekomi(argumentsFor(input, join("absent", output)), { cwd }).stderr).toMatch(
      /^error: Cannot write.*no such file or folder/,
    );
    expect(umekomi(argumentsFor(input, input), { cwd }).stderr).toMatch(/is also the input/);
    expect(contents()).toEqual(before);
  },
);

test("calls that run at once give what they give alone", async () => {
  const { file } = scratch();
  const sentences = topicSentences(600);
  const job = async (seed) => {
    const path = file(`${seed}.${seed % 2 ? "vec" : "parquet"}`);
    await save(await train(sentences, { seed, dim: 10 + seed, threads: 1 }), path);
    const loaded = await load(path);
    return [rowsOf(loaded), await loaded.similarBatch(loaded.words)];
  };
  const alone = [];
  for (const seed of [1, 2, 3, 4]) alone.push(await job(seed));
  expect(await Promise.all([1, 2, 3, 4].map(job))).toEqual(alone);
});
