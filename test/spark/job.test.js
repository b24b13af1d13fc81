// These need spark-submit and Java on PATH: see .ci/run.
import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { count, load } from "../../dist/index.js";
import { asText, COMMAND, scratch, topicPurity, topicSentences, umekomi } from "../support.js";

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
      file("corpus.txt", text),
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
