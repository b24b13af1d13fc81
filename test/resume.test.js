import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { train } from "../dist/index.js";
import { asText, rowsOf, scratch, startUmekomi, topicPurity, topicSentences, umekomi, withCores } from "./support.js";

const sentences = topicSentences(6000);

test.each([
  ["SIGKILL", ["--checkpoint-every", "0"]],
  ["SIGINT", ["--subwords", "2-3"]],
])("a run that gets %s and is resumed gives the same bytes", async (signal, extra) => {
  const { folder, file } = scratch();
  const corpus = file("corpus.txt", asText(sentences));
  const args = (output) => [
    "train",
    corpus,
    "-o",
    file(output),
    "--threads",
    "1",
    "--epochs",
    "6",
    "--sample",
    "0",
    "--dim",
    "200",
    ...extra,
  ];
  umekomi(args("whole.safetensors"));
  const child = startUmekomi(args("cut.safetensors"));
  await new Promise((resolve) => child.stderr.on("data", (text) => String(text).includes("Epoch 2") && resolve()));
  child.kill(signal);
  await once(child, "exit");
  expect(["cut.safetensors", "cut.safetensors.checkpoint"].map((name) => existsSync(file(name)))).toEqual([
    false,
    true,
  ]);

  expect(umekomi([...args("cut.safetensors"), "--resume", "--window", "3"]).stderr).toMatch(
    /--window was 5 and is now 3/,
  );
  const { stderr } = umekomi([...args("cut.safetensors"), "--resume"]);
  expect([stderr.includes("Epoch 1"), stderr.includes("Epoch 6")]).toEqual([false, true]);
  expect(readFileSync(file("cut.safetensors")).equals(readFileSync(file("whole.safetensors")))).toBe(true);
  expect(readdirSync(folder).filter((name) => name.endsWith("checkpoint"))).toEqual([]);
});

test("an aborted run on two threads resumes on one, but not on another corpus", async () => {
  withCores(2);
  const options = { checkpoint: scratch().file("state"), sample: 0, epochs: 8 };
  const controller = new AbortController();
  await expect(
    train(sentences, { ...options, signal: controller.signal, onEpoch: () => controller.abort() }),
  ).rejects.toThrow(/abort/);
  await expect(train(sentences.toReversed(), { ...options, resume: true })).rejects.toThrow(
    /other input: the corpus's checksum/,
  );
  expect(topicPurity(await train(sentences, { ...options, resume: true, threads: 1 }))).toBe(1);
});

test("the callback can look at the vectors and stop", async () => {
  const seen = [];
  const onEpoch = async ({ epoch }, { snapshot, stop }) => {
    seen.push(snapshot());
    await setTimeout(1);
    if (epoch === 2) stop();
  };
  const embedding = await train(sentences, { dim: 10, onEpoch });
  expect(seen.map(rowsOf)).toEqual([expect.not.arrayContaining([rowsOf(embedding)[0]]), rowsOf(embedding)]);
});

test("a cap keeps the most frequent words, and a vocabulary just its own", async () => {
  const options = { dim: 4, epochs: 1 };
  expect((await train(sentences, { ...options, maxVocab: 30 })).words).toEqual(
    (await train(sentences, options)).words.slice(0, 30),
  );
  expect((await train(sentences, { ...options, sample: 0, vocabulary: ["t0w0", "t0w24", "absent"] })).words).toEqual([
    "t0w0",
    "t0w24",
  ]);
});

test.each([{ fixedWindow: true }, { negativeExponent: -0.5 }, { minLr: 0.025 }, { model: "cbow", context: "sum" }])(
  "%j changes the result, which still holds the topics",
  async (option) => {
    const common = { dim: 20, sample: 0, threads: 1, model: option.model };
    const [plain, changed] = [await train(sentences, common), await train(sentences, { ...common, ...option })];
    expect(changed.vector("t0w0")).not.toEqual(plain.vector("t0w0"));
    expect(topicPurity(changed)).toBe(1);
  },
);
