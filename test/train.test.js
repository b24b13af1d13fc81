import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { InputError, OptionError, train } from "../dist/index.js";
import { asText, fixture, rowsOf, scratch, topicPurity, topicSentences, withCores, withRam } from "./support.js";

const MODES = ["skipgram", "cbow"].flatMap((model) => ["negative", "hierarchical"].map((loss) => ({ model, loss })));
const sentences = topicSentences(4000);
const countOnly = { minCount: 1, dim: 1, epochs: 1, window: 1, negative: 1, model: "cbow" };
const countsOf = (embedding) => new Map(embedding.words.map((word) => [word, embedding.count(word)]));

function tally(tokens) {
  const counts = new Map();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return counts;
}

describe.each(MODES)("$model with $loss", (mode) => {
  test.each([1, 8])("finds the topics of a corpus on %i threads, and its loss falls", async (threads) => {
    const [losses, workers] = [[], withCores(threads)];
    const embedding = await train(topicSentences(20000), {
      ...mode,
      dim: 91,
      recipe: "word2vec",
      threads,
      onEpoch: ({ loss }) => losses.push(loss),
    });
    expect(topicPurity(embedding)).toBeGreaterThan(0.99);
    expect([losses.length, workers.length]).toEqual([5, threads]);
    expect(losses[4]).toBeLessThan(losses[0]);
  });

  test("gives the same bytes for one thread and one seed, and others for another seed", async () => {
    const run = async (seed) => rowsOf(await train(sentences, { ...mode, dim: 10, threads: 1, seed }));
    expect(await run(7)).toEqual(await run(7));
    expect(await run(7)).not.toEqual(await run(8));
  });

  test("stays stable with a wide window and no subsampling", async () => {
    const long = topicSentences(200, { length: 200 });
    expect(
      topicPurity(await train(long, { ...mode, dim: 20, window: 50, negative: 20, sample: 0, lr: 0.025, epochs: 5 })),
    ).toBeGreaterThan(0.9);
  });

  test.each([5, 1e30])("stops with an error that names --lr at a rate of %d", async (lr) => {
    await expect(train(sentences, { ...mode, lr })).rejects.toThrow(/diverged.*`lr/);
  });
});

describe("corpora", () => {
  test("a file, several files, lines and token arrays give the same vectors", async () => {
    const { file } = scratch();
    const options = { dim: 8, threads: 1 };
    const expected = rowsOf(await train(sentences, options));
    const lines = async function* () {
      for (const tokens of sentences) yield tokens.join(" ");
    };
    const corpora = [
      file("plain.txt", asText(sentences)),
      file("windows.txt", `\ufeff${asText(sentences).replaceAll("\n", " \r\n\r\n").replaceAll(" ", " \t")}`),
      file("mac.txt", asText(sentences).replaceAll("\n", "\r")),
      { paths: [file("a.txt", asText(sentences.slice(0, 99)).trimEnd()), file("b.txt", asText(sentences.slice(99)))] },
      lines(),
    ];
    for (const corpus of corpora) expect(rowsOf(await train(corpus, options))).toEqual(expected);
    const utf16 = file("utf16.txt", Buffer.from(`\ufeff${asText(sentences)}`, "utf16le"));
    expect(rowsOf(await train(utf16, { ...options, encoding: "utf-16le" }))).toEqual(expected);
  });

  test("counts equal a plain tally, for any characters", async () => {
    const token = fc.string({ unit: fc.constantFrom(..."ab\0\u00a0\u3000猫😀 \t\n"), minLength: 1, maxLength: 20 });
    await fc.assert(
      fc.asyncProperty(fc.array(token, { maxLength: 60 }), async (drawn) => {
        const tokens = [...drawn, "x", "y"];
        const options = { ...countOnly, sample: 0, tokenizer: "whitespace", normalize: false };
        expect(countsOf(await train([tokens], options))).toEqual(tally(tokens));
        expect(countsOf(await train([tokens.join(" ")], options))).toEqual(
          tally(
            tokens
              .join(" ")
              .split(/[ \t\n]/)
              .filter(Boolean),
          ),
        );
      }),
    );
  });

  test("counts are right across chunks and threads, with many distinct words", async () => {
    withCores(4);
    const tokens = Array.from({ length: 900_000 }, (_, index) => `語${(index * index) % 300_007}`);
    const embedding = await train(scratch().file("many.txt", tokens.join(" ")), {
      ...countOnly,
      tokenizer: "whitespace",
    });
    const expected = tally(tokens);
    expect(embedding.size).toBe(expected.size);
    expect(embedding.words.filter((word) => embedding.count(word) !== expected.get(word))).toEqual([]);
  });

  test("one long line trains to its end", async () => {
    const ending = topicSentences(8000).flat().join(" ");
    const embedding = await train(
      scratch().file("line.txt", `${"t9w0 t9w1 t9w2 t9w3 t9w4 t9w5 ".repeat(1e5)}${ending}`),
      { dim: 16 },
    );
    expect(topicPurity(embedding)).toBeGreaterThan(0.95);
  });
});

describe("bad input", () => {
  test.each([
    ["an empty corpus", [" \n"], {}, /has no words/],
    ["no word above the minimum count", fixture("inputs/two-words.txt"), {}, /two-words.txt.*`minCount/],
    ["a single word", ["a a a a a a"], {}, /only one word/i],
    ["one word on each line", ["a", "b", "a", "b"], { minCount: 1 }, /no line.*two words/i],
    ["another encoding", fixture("inputs/shift-jis.txt"), {}, /shift-jis.txt, line 1.*`encoding`/],
    ["a missing file", "no-such-corpus.txt", {}, /no-such-corpus.txt: no such file/],
    ["an endless word", ["x".repeat(3e6)], {}, /without a space.*limit/],
    ["a sentence of another type", [5], {}, /string or an array/],
  ])("%s is refused with its cause", async (_, corpus, options, message) => {
    const error = await train(corpus, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  test("tables that are larger than the RAM are refused with their size", async () => {
    withRam(4e9);
    const words = Array.from({ length: 9000 }, (_, index) => `w${index}`);
    await expect(train([words], { minCount: 1, dim: 65536 })).rejects.toThrow(/need \d\.\d GB.*`dim`.*`minCount/);
  });

  test("a bad byte is placed on its line, far into a file", async () => {
    const path = scratch().file(
      "late.txt",
      Buffer.concat([Buffer.from("猫 犬 鳥\n".repeat(200_000)), Buffer.of(0xff, 10)]),
    );
    await expect(train(path)).rejects.toThrow("line 200,001");
  });

  test.each([
    { dim: 0 },
    { dim: 1.5 },
    { lr: -1 },
    { model: "glove" },
    { min_count: 1 },
    { negative: 0 },
    { encoding: "x" },
  ])("the option %o is refused", async (options) => {
    await expect(train(sentences, options)).rejects.toThrow(OptionError);
  });
});

describe("ending early", () => {
  const endless = { epochs: 1e6, threads: 2 };
  beforeEach(() => void withCores(2));

  test("an aborted signal ends training with its reason", async () => {
    const controller = new AbortController();
    const onEpoch = () => controller.abort(new Error("enough"));
    await expect(train(sentences, { ...endless, signal: controller.signal, onEpoch })).rejects.toThrow("enough");
  });

  test("an aborted signal ends a wait for the next sentence", async () => {
    const stalled = async function* () {
      yield "a b";
      await new Promise(() => {});
    };
    await expect(train(stalled(), { signal: AbortSignal.timeout(50) })).rejects.toThrow(/timeout/);
  });

  test("a worker that dies ends the run", async () => {
    process.once("worker", (worker) => setTimeout(() => worker.terminate(), 200));
    await expect(train(sentences, endless)).rejects.toThrow(/worker thread died/);
  });

  test("the library prints nothing and lets the process end", () => {
    const program = `
      import { train } from "umekomi";
      await train(Array(50000).fill("a b c d e f g h"), { threads: 2, sample: 0 });`;
    const { status, stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
      encoding: "utf8",
    });
    expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: "", stderr: "" });
  });
});
