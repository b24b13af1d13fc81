import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, watch } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Embedding, info, load, save, train } from "../../dist/index.js";
import {
  asText,
  firstWords,
  linearView,
  randomDag,
  randomEmbedding,
  renamed,
  runProgram,
  scratch,
  startUmekomi,
  topicPurity,
  topicSentences,
  umekomi,
  umekomiInShell,
} from "../support.js";

const corpus = asText(topicSentences(3000));

test("a part of over 2 GiB reaches the disk", () => {
  // The cap on a file's size ends the write early, which shows that it began.
  const { stdout } = runProgram(
    `import { writeWhole } from "./dist/io/bytes/write-whole.js";
     await writeWhole([[${JSON.stringify(scratch().file("large"))}, [Buffer.alloc(2 ** 31 + 8)]]]).catch(({ facts }) => console.log(facts.found));`,
    { shell: 'ulimit -f 60; exec "$@"' },
  );
  expect(stdout).toBe("EFBIG\n");
});

test("a checkpoint that does not fit on the disk does not end the run", async () => {
  const { folder: cwd, file } = scratch();
  file("corpus.txt", corpus);
  // There is room for the corpus's ids and for the vectors, but not for both tables.
  const args = "train corpus.txt -o out.safetensors --dim 300 --sample 0 --checkpoint-every 0".split(" ");
  const { status, stderr } = umekomiInShell('ulimit -f 600; exec "$@"', args, { cwd });
  expect([status, stderr.match(/Cannot write out.safetensors.checkpoint.*goes on/g)?.length]).toEqual([0, 1]);
  expect([topicPurity(await load(file("out.safetensors"))), readdirSync(cwd)]).toEqual([
    1,
    ["corpus.txt", "out.safetensors"],
  ]);
});

describe("Ctrl-C while the result is written", () => {
  /** It sends `signal` when the partial file appears. */
  function startWriting(signal) {
    const place = scratch();
    const words = Array.from({ length: 8000 }, (_, index) => `w${index}`).join(" ");
    const flags = "--dim 1000 --epochs 1 --min-count 1 --window 1".split(" ");
    const child = startUmekomi([
      "train",
      place.file("corpus.txt", words),
      "-o",
      place.file("out.vec", "old"),
      ...flags,
    ]);
    const watcher = watch(place.folder, (_, name) => {
      if (!name.endsWith(".partial")) return;
      watcher.close();
      child.kill(signal);
    });
    return { ...place, child };
  }

  test("lets the write finish, and then ends the command", async () => {
    const { child, file, folder } = startWriting("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect([(await info(file("out.vec"))).words, readdirSync(folder)]).toEqual([8000, ["corpus.txt", "out.vec"]]);
  });

  test("a second time ends the write, and keeps the old file", async () => {
    const { child, file, folder } = startWriting("SIGINT");
    await new Promise((resolve) => child.stderr.on("data", (text) => String(text).includes("Finishing") && resolve()));
    child.kill("SIGSTOP");
    await setTimeout(300);
    child.kill("SIGINT");
    child.kill("SIGCONT");
    await once(child, "exit");
    expect([readFileSync(file("out.vec"), "utf8"), readdirSync(folder)]).toEqual(["old", ["corpus.txt", "out.vec"]]);
  });

  test("or a kill leaves a partial file only until the next write, which spares those of running programs", async () => {
    const { child, file, folder } = startWriting("SIGKILL");
    await once(child, "exit");
    const partials = () => readdirSync(folder).filter((name) => name.endsWith(".partial"));
    const live = partials()[0].replace(`.${child.pid}.`, `.${process.pid}.`);
    file(live, "");
    umekomi(["convert", file("small.vec", "a 1 2\n"), file("other.bin")]);
    expect(partials()).toEqual([live]);
  });
});

describe("a format that cannot hold the result", () => {
  test.each([
    ["train corpus.txt -o out.safetensors --space poincare --precision int8", /int8 is too coarse/],
    ["train corpus.txt -o out.bin --space poincare --format fasttext", /fastText model cannot hold hyperbolic/],
    ["train corpus.txt -o out.bin --keep-outputs", /--keep-outputs needs/],
    ["train corpus.txt -o out.vec --from spaced.safetensors", /cannot hold the word "w 1400"/],
    ["hierarchy spaced.tsv -o out.vec", /cannot hold the word "pet food"/],
    ["hierarchy spaced.tsv -o out.safetensors --precision float16", /float16 is too coarse/],
    ["hierarchy spaced.tsv -o out.bin", /far out in the ball/],
    ["expand base.bin spaced.safetensors -o out.bin", /"w 1400"/],
    ["align spaced.safetensors base.bin -o out.vec", /"w 1400"/],
    ["merge base.bin spaced.safetensors -o out.vec", /"w 1400"/],
  ])("is refused before the work: %s", async (line, message) => {
    const { folder: cwd, file } = scratch();
    const points = randomEmbedding(1500, 8);
    file("corpus.txt", corpus);
    file("spaced.tsv", "pet food\tfood\nfood\tgoods\n");
    await save(firstWords(points, 1000), file("base.bin"));
    await save(
      renamed(linearView(points, 8, 2), (word) => word.replace("w1400", "w 1400")),
      file("spaced.safetensors"),
    );
    const { stderr } = umekomi(line.split(" "), { cwd });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/Epoch|is kept in/);
    expect(readdirSync(cwd).filter((name) => name.startsWith("out"))).toEqual([]);
  });

  test("is not assumed where the start's subwords make .bin a fastText model", async () => {
    const { folder: cwd, file } = scratch();
    await save(
      await train(file("corpus.txt", corpus), { dim: 8, subwords: "2-3", buckets: 500, keepOutputs: true }),
      file("old.safetensors"),
    );
    expect(umekomi("train corpus.txt --from old.safetensors -o x.bin --keep-outputs".split(" "), { cwd }).status).toBe(
      0,
    );
    umekomi("convert x.bin y.bin --format fasttext".split(" "), { cwd });
    for (const name of ["x.bin", "y.bin"]) {
      const updated = await train(file("corpus.txt"), { from: file(name), lr: 1e-9, epochs: 1 });
      expect(Math.hypot(...updated.outputVector("t0w0"))).toBeGreaterThan(0.1);
    }
  });

  test("and shows only in the numbers leaves the result in a native file", async () => {
    const { folder: cwd, file } = scratch();
    const points = randomEmbedding(100, 4);
    await save(points, file("small.bin"));
    await save(
      Embedding.from(points.words.map((word) => [word, points.vector(word).map((value) => 1e6 * value)])),
      file("huge.bin"),
    );
    const { status, stderr } = umekomi("align small.bin huge.bin -o out.safetensors --precision float16".split(" "), {
      cwd,
    });
    const [, kept] = /float16's limit.*kept in (\S+)\.\n/.exec(stderr);
    expect([status, (await load(file(kept))).size, existsSync(file("out.safetensors"))]).toEqual([1, 100, false]);
  });
});

test("a result that does not fit on its disk is kept in the temporary folder", async () => {
  const [{ folder: cwd, file }, other] = [scratch(), scratch()];
  file("edges.txt", asText(randomDag(300)));
  // As text it is over the cap, and in the native format under it.
  const { status, stderr } = umekomiInShell(
    'ulimit -f 80; exec "$@"',
    "hierarchy edges.txt -o out.vec --epochs 5".split(" "),
    { cwd, env: { ...process.env, TMPDIR: other.folder } },
  );
  const [, kept] = /Cannot write out.vec.*kept in (\S+)\.\n/.exec(stderr);
  expect([status, kept.startsWith(other.folder), (await load(kept)).size]).toEqual([1, true, 300]);
});
