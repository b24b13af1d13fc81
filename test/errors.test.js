import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hierarchy, InputError, load, OptionError, train } from "../dist/index.js";
import { fixture, randomDag, scratch, umekomi } from "./support.js";

const ROOT = join(import.meta.dirname, "..");
const sources = readdirSync(join(ROOT, "src"), { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => [name, readFileSync(join(ROOT, "src", name), "utf8")]);
const failureOf = (promise) => promise.catch((error) => error);

test("an error has a code and its facts", async () => {
  const path = fixture("inputs/diverged.vec");
  expect(await failureOf(load(path))).toMatchObject({ code: "MALFORMED", facts: { path, line: 3, word: "owl" } });
  expect(await failureOf(load("absent.vec"))).toMatchObject({ code: "MISSING_FILE", facts: { path: "absent.vec" } });
  const error = await failureOf(train([], { minCount: -1 }));
  expect([error instanceof OptionError, error.code, error.facts.options]).toEqual([
    true,
    "INVALID_OPTION",
    ["minCount"],
  ]);
});

test("an error from another thread keeps its class, its code and its facts", async () => {
  const error = await failureOf(hierarchy([...randomDag(11_000), ["n0", "n1"]]));
  expect([error instanceof InputError, error.code, error.facts.options]).toEqual([
    true,
    "CYCLE",
    ["noisy", "undirected"],
  ]);
});

test("the library speaks of options, and the command of flags", async () => {
  const { file } = scratch();
  const corpus = file("corpus.txt", "a\nb\na\nb\n");
  expect((await failureOf(train(corpus, { minCount: 1 }))).message).toMatch(/with `minCount: 1` and `sample: 0`\.$/);
  const { stderr } = umekomi(["train", corpus, "-o", file("out.vec"), "--min-count", "1"]);
  expect(stderr).toMatch(/unless --no-normalize is given.*with --min-count 1 and --sample 0\.\n$/s);
});

test("a word that looks like an option stays as it is", () => {
  expect(umekomi(["similar", fixture("inputs/no-header.txt"), "`minCount`"]).stderr).toContain(
    '"`minCount`" is not in',
  );
});

test("no message of the library has a flag in it", () => {
  const sentenceWithFlag = /^(?! *(\/\/|\/?\*)).*["`][^"`\n]*\w --[a-z]/m;
  expect(
    sources.filter(([name, text]) => !name.startsWith("cli") && sentenceWithFlag.test(text)).map(([name]) => name),
  ).toEqual(["train/engine/checkpoint.ts"]); // A key in checkpoints of version 1.
});

test("the manual explains every code", () => {
  const [, declaration] = sources.find(([name]) => name === "errors.ts");
  const codes = declaration.match(/(?<=\| ")[A-Z_]+/g);
  const page = readFileSync(join(ROOT, "docs/errors.md"), "utf8");
  expect([codes.length > 0, codes.filter((code) => !page.includes(`\`${code}\``))]).toEqual([true, []]);
});

test("a package whose inner files are imported is pinned to one version", () => {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json")));
  const opened = new Set(sources.flatMap(([, text]) => text.match(/(?<=from ")[\w-]+(?=\/src\/)/g) ?? []));
  expect([...opened].filter((name) => !/^\d/.test(dependencies[name]))).toEqual([]);
});
