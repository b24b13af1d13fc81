// The parts of the Spark job that need no Spark. test/spark has the rest.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { planReading } from "../dist/cluster/corpus.js";
import { causeOf, submitArguments, submitCommand } from "../dist/cluster/job.js";
import { planRounds } from "../dist/cluster/plan.js";
import { asText, scratch, topicSentences, uniform } from "./support.js";

test("the rounds share the epochs, and one falling rate", () => {
  const rounds = planRounds(1e7, { epochs: 10, rounds: 4, lr: 0.05, minLr: 0.01 }, "corpus");
  const values = (flag) => rounds.map(({ train }) => Number(train.find((each) => each.startsWith(flag)).split("=")[1]));
  expect(values("--epochs=").reduce((sum, epochs) => sum + epochs)).toBe(10);
  expect([...values("--lr="), 0.01]).toEqual([0.05, ...values("--min-lr=")].map((rate) => expect.closeTo(rate, 9)));
  expect(new Set(values("--sample=")).size).toBe(1);
});

test("of large remote files, only plain UTF-8 text is split, and a cut head is enough to tell", async () => {
  const { folder, file } = scratch();
  const random = uniform(1);
  const text = asText(
    Array.from({ length: 4e4 }, () => Array.from({ length: 9 }, () => Math.floor(1e9 * random()).toString(36))),
  );
  const records = text.replace(/.+/g, '{"text": "$&"}');
  const heads = {
    "a.txt": text,
    "b.txt.gz": gzipSync(text),
    "c.jsonl.gz": gzipSync(records),
    "d.csv": `id,text\n${text.replace(/.+/g, '1,"$&"')}`,
    "packed-without-extension": gzipSync(text),
    "records-without-extension": records,
    _hidden: text,
  };
  const isSplit = async (name, options = {}) => {
    const head = file(`0-${name}`, Buffer.from(heads[name]).subarray(0, 2 ** 20));
    const { split, copied } = await planReading([{ path: `hdfs:///${name}`, size: 1e9, head }], options, folder);
    expect(split.length + copied.length).toBe(1);
    return split.length === 1;
  };
  for (const name of Object.keys(heads)) expect(await isSplit(name), name).toBe(/^[ab]\./.test(name));
  expect(await isSplit("a.txt", { encoding: "cp932" })).toBe(false);
  expect(await isSplit("a.txt", { skipLines: 1 })).toBe(false);
});

test("each local file is in one group, and there are groups for all shards", async () => {
  const { folder, file } = scratch();
  const paths = Array.from({ length: 40 }, (_, index) => file(`${index}.txt`, asText(topicSentences(5))));
  const { local } = await planReading(
    paths.map((path) => ({ path })),
    { shards: 8 },
    folder,
  );
  expect([local.flat(), local.length]).toEqual([paths, 8]);
});

test("the driver stays on this machine", () => {
  expect(submitArguments("yarn", []).join(" ")).toBe("--master yarn --deploy-mode client");
  expect(() => submitArguments("yarn", ["spark.submit.deployMode=cluster"])).toThrow(/must run on this machine/);
});

test("on Windows, arguments are quoted for the batch file, and none can become a command", () => {
  expect(submitCommand(["a=b c"], undefined, "win32")).toEqual({
    command: "spark-submit.cmd",
    args: ['"a=b c"'],
    shell: true,
  });
  for (const unsafe of ["a&calc", 'a" b', "%PATH%", "a|b"])
    expect(() => submitCommand([unsafe], undefined, "win32")).toThrow(/would take/);
  expect(submitCommand(["a&b"], undefined, "linux")).toEqual({ command: "spark-submit", args: ["a&b"], shell: false });
});

test("an executor's own error is found among the stack traces", () => {
  const failure = `An error occurred while calling z:org.apache.spark.api.python.PythonRDD.collectAndServe.
: org.apache.spark.SparkException: Job aborted due to stage failure: Lost task 0.3: java.lang.OutOfMemoryError: Java heap space
${"\tat org.apache.spark.Some.method(Some.scala:1)\n".repeat(80)}Driver stacktrace:`;
  expect(causeOf(failure)).toMatch(/Java heap space.*spark.executor.memory/s);
  expect(causeOf(failure)).not.toMatch(/Some.scala/);
});
