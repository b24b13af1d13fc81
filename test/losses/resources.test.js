import { existsSync, readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { hierarchy, load } from "../../dist/index.js";
import {
  asText,
  fixture,
  randomDag,
  runProgram,
  scratch,
  topicPurity,
  topicSentences,
  umekomiInShell,
  withCores,
} from "../support.js";

describe.runIf(existsSync("/proc/self/limits"))("under a limit on the address space", () => {
  test("the command trains on raw text from a pipe, and answers", async () => {
    const { folder: cwd, file } = scratch();
    const input = asText(topicSentences(30_000)).replace(/\d/g, (digit) => "abcdefghij"[digit]);
    const script =
      'ulimit -v 12000000; "$@" train - -o m.safetensors --lemma --dim 20 && "$@" similar m.safetensors tawa tbwa tcwa';
    expect(umekomiInShell(script, [], { cwd, input })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^tawa\n.*taw/),
    });
    expect(topicPurity(await load(file("m.safetensors")))).toBe(1);
  });

  test("the library says how to start Node, and then trains", () => {
    const program =
      'import { train } from "umekomi"; console.log(await train(["a b"], { minCount: 1, sample: 0 }).then(({ size }) => size, String))';
    const shell = 'ulimit -v 12000000; exec "$@"';
    expect(runProgram(program, { shell }).stdout).toMatch(/^InputError.*--disable-wasm-trap-handler/);
    expect(runProgram(program, { shell, flags: ["--disable-wasm-trap-handler"] }).stdout).toBe("2\n");
  });
});

describe("standard output on a full disk gets one plain line", () => {
  test.runIf(existsSync("/dev/full")).each(["count", "tokenize", "info"])("from %s", (command) => {
    const result = umekomiInShell('"$@" > /dev/full', [command, fixture("inputs/no-header.txt"), "--quiet"]);
    expect([result.status, result.stderr]).toEqual([1, "error: Cannot write standard output: the disk is full.\n"]);
  });

  test("also where the last write is only cut short", () => {
    const { folder: cwd, file } = scratch();
    file("corpus.txt", asText(topicSentences(500)));
    const { status, stderr } = umekomiInShell('ulimit -f 1; "$@" > out', ["count", "corpus.txt", "--quiet"], { cwd });
    expect([status, stderr, readFileSync(file("out")).length]).toEqual([
      1,
      expect.stringMatching(/^error: Cannot write standard output: .*\n$/),
      512,
    ]);
  });
});

describe("memory", () => {
  /** The growth of resident memory in MB, after `more` has run. */
  function growth(first, more) {
    const { stdout, stderr } = runProgram(
      `import * as umekomi from "umekomi";
       import { setTimeout } from "node:timers/promises";
       const kept = [];
       async function settled() {
         for (let round = 0; round < 4; round++) await setTimeout(50, gc());
         return process.memoryUsage().rss / 1e6;
       }
       ${first};
       const before = await settled();
       ${more};
       console.log((await settled()) - before, kept.length);`,
      { flags: ["--expose-gc"] },
    );
    expect(stderr).toBe("");
    return Number.parseFloat(stdout);
  }

  test("a trained embedding holds its vectors, and not the tables", () => {
    // 4,000 words of 2,500 dimensions are 40 MB, and the tables twice that.
    const once = `kept.push(await umekomi.train([Array.from({ length: 4000 }, (_, i) => "w" + i)], { minCount: 1, dim: 2500, epochs: 1, window: 1, threads: 1 }))`;
    expect(growth(once, `${once}; ${once}`)).toBeLessThan(120);
  });

  test("loaded Japanese embeddings share one dictionary", () => {
    const once = `kept.push(await umekomi.load(${JSON.stringify(fixture("version-1/japanese.safetensors"))})); kept.at(-1).vector("食べました"); kept.at(-1).meanVector("猫が魚を食べた")`;
    expect(growth(once, `for (let copy = 0; copy < 5; copy++) { ${once} }`)).toBeLessThan(30);
  });
});

describe("a large hierarchy is embedded on another thread", () => {
  const edges = randomDag(12_000);

  test("which reports its progress, and returns its points", async () => {
    const [workers, epochs] = [withCores(1), []];
    const { embedding, report } = await hierarchy(edges, {
      objective: "ancestors",
      epochs: 3,
      onProgress: ({ done }) => epochs.push(done),
    });
    expect([workers.length, epochs, report.nodes]).toEqual([1, [1, 2, 3], 12_000]);
    expect(embedding.isA("n11999", edges.at(-1)[1])).toBeGreaterThan(0.5);
  });

  test("which outlives a garbage collection", async () => {
    setFlagsFromString("--expose-gc");
    const { report } = await hierarchy(edges, {
      objective: "ancestors",
      epochs: 3,
      onProgress: runInNewContext("() => void gc()"),
    });
    expect(report.nodes).toBe(12_000);
  });

  test("which an abort or a failing callback ends", async () => {
    await expect(hierarchy(edges, { epochs: 1e6, signal: AbortSignal.timeout(500) })).rejects.toThrow(/timeout/);
    const enough = new Error("enough");
    const onProgress = () => {
      throw enough;
    };
    await expect(hierarchy(edges, { epochs: 1e6, onProgress })).rejects.toBe(enough);
  });
});
