// These need spark-submit and Java on PATH: see .ci/run.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { count, load, train } from "../../dist/index.js";
import { asText, COMMAND, fixture, scratch, topicPurity, topicSentences, umekomi } from "../support.js";

const sentences = topicSentences(8000);
const SETTINGS = ["spark.driver.host=127.0.0.1", "spark.driver.bindAddress=127.0.0.1", "spark.ui.enabled=false"];

/** Executors run umekomi through `wrapper`, a shell script that gets its arguments. */
function onSpark({ file }, text, master, wrapper, ...flags) {
  const script = file("wrapper.sh", `${wrapper}\nexec "${process.execPath}" "${COMMAND}" "$@"\n`);
  const cluster = [
    "--master",
    master,
    "--executor-command",
    `sh ${script}`,
    ...SETTINGS.flatMap((setting) => ["--conf", setting]),
  ];
  const env = { ...process.env, SPARK_LOCAL_IP: "127.0.0.1", SPARK_WORKER_DIR: file("work") };
  return umekomi(
    [
      "spark",
      ...(typeof text === "string" ? [file("corpus.txt", text)] : text),
      "-o",
      file("out.safetensors"),
      "--dim",
      "16",
      "--sample",
      "0",
      ...cluster,
      ...flags,
    ],
    { env },
  );
}

test("with an executor killed in the middle, the job gives the whole vocabulary and its topics", {
  timeout: 240_000,
}, async () => {
  const place = scratch();
  // The first training task finds the executor that it runs under, and kills it.
  const killOnce = `if [ "$1" = train ] && mkdir "${place.file("killed")}" 2>/dev/null; then
      pid=$$
      while [ "$pid" -gt 1 ] && ! grep -q CoarseGrainedExecutorBackend /proc/$pid/cmdline; do pid=$(awk '/^PPid/ {print $2}' /proc/$pid/status); done
      [ "$pid" -gt 1 ] && kill -9 "$pid" && touch "${place.file("killed/done")}"
    fi`;
  const { status, stderr } = onSpark(place, asText(sentences), "local-cluster[2,1,2048]", killOnce, "--rounds", "2");
  expect([status, existsSync(place.file("killed/done"))], stderr).toEqual([0, true]);
  const merged = await load(place.file("out.safetensors"));
  expect(new Map(merged.words.map((word) => [word, merged.count(word)]))).toEqual(new Map(await count(sentences)));
  expect(topicPurity(merged)).toBe(1);
});

test("empty shards are harmless", { timeout: 120_000 }, async () => {
  const place = scratch();
  const { status, stderr } = onSpark(place, asText([sentences.slice(0, 500).flat()]), "local[2]", "", "--rounds", "1");
  expect(status, stderr).toBe(0);
  expect((await load(place.file("out.safetensors"))).size).toBeGreaterThan(190);
});

test("a failing shard fails the job with its own message, and leaves no output", { timeout: 120_000 }, () => {
  const place = scratch();
  const { status, stderr } = onSpark(place, asText(sentences), "local[2]", "", "--lr", "50");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/error: `umekomi train` failed: Training diverged/)]);
  expect(readdirSync(place.folder).filter((name) => /out|partial/.test(name))).toEqual([]);
});

/** The same files under a file system that only Hadoop can read. */
const asRemote = (folder) => ["--conf", `spark.hadoop.fs.viewfs.mounttable.test.link./data=file://${folder}`];
const countsOf = (embedding) => new Map(embedding.words.map((word) => [word, embedding.count(word)]));

function mixedFolder({ file }) {
  mkdirSync(file("corpus/deep/er"), { recursive: true });
  const lines = (word) => `${word}が魚を食べた。ＵＳＢを買った。\n`.repeat(30);
  const encoded = (text) => execFileSync("iconv", ["-t", "cp932"], { input: text });
  file("corpus/a.txt", encoded(lines("猫")));
  file("corpus/deep/b.txt.gz", gzipSync(encoded(lines("犬"))));
  file("corpus/deep/er/c.jsonl", encoded(`${JSON.stringify({ text: lines("鳥"), id: "unused" })}\n`));
  file("corpus/deep/README.txt", encoded(lines("説明")));
  file("corpus/skipped.txt", encoded(lines("狐")));
  file("corpus/vectors.txt", "3 2\nv 0.1 0.2\nv1 0.3 0.4\nv2 0.5 0.6\n");
  return file("corpus");
}

test.each(["local", "remote"])(
  "a %s folder gives the tokens and the tokenizer that `train` has",
  { timeout: 120_000 },
  async (kind) => {
    const place = scratch();
    const folder = mixedFolder(place);
    const flags = ["--encoding", "cp932", "--exclude", "skipped.txt", "--lemma", "--min-count", "1", "--epochs", "1"];
    const input = kind === "local" ? folder : "viewfs://test/data";
    const { status, stderr } = onSpark(place, [input], "local[2]", "", "--shards", "1", ...flags, ...asRemote(folder));
    expect(status, stderr).toBe(0);
    const alone = await train(folder, {
      encoding: "cp932",
      exclude: ["skipped.txt"],
      lemma: true,
      minCount: 1,
      epochs: 1,
    });
    const merged = await load(place.file("out.safetensors"));
    expect(countsOf(merged)).toEqual(countsOf(alone));
    expect(merged.textSettings).toEqual(alone.textSettings);
    expect(["猫", "犬", "鳥", "狐", "説明"].map((word) => merged.has(word))).toEqual([true, true, true, false, false]);
  },
);

test("xz is unpacked", { timeout: 120_000 }, async () => {
  const [place, path] = [scratch(), fixture("two-streams.txt.xz")];
  const { status, stderr } = onSpark(
    place,
    [path],
    "local[2]",
    "",
    "--shards",
    "1",
    "--min-count",
    "1",
    "--epochs",
    "1",
  );
  expect(status, stderr).toBe(0);
  expect(countsOf(await load(place.file("out.safetensors")))).toEqual(new Map(await count(path)));
});

test("a bad byte in a remote file that is split among tasks is refused with the file's name", {
  timeout: 120_000,
}, () => {
  const place = scratch();
  place.file("large.txt", Buffer.concat([Buffer.from(asText(sentences).repeat(70)), Buffer.of(0xff, 10)]));
  const { stderr } = onSpark(place, ["viewfs://test/data/large.txt"], "local[2]", "", ...asRemote(place.folder));
  expect(stderr).toMatch(/error: `umekomi tokenize` failed: viewfs:\S+large.txt is not valid utf-8/);
});

test("a command that is killed on an executor is reported as such", { timeout: 120_000 }, () => {
  const { stderr } = onSpark(scratch(), asText(sentences), "local[2]", '[ "$1" = count ] && kill -9 $$');
  expect(stderr).toMatch(/error: `umekomi count` failed: It was ended by signal 9.*memory/);
});
