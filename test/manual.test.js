// Runs every sh and js example of the manual, on a small world that has the files and the words that they name.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import * as library from "../dist/index.js";
import { asText, COMMAND, randomDag, scratch, topicSentences } from "./support.js";

const ROOT = join(import.meta.dirname, "..");
const pages = [
  "README.md",
  "README.ja.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
const examplesOf = (page) => [...textOf(page).matchAll(/^```(sh|js)\n(.*?)^```/gms)];
const world = mkdtempSync(join(tmpdir(), "umekomi-manual-"));
afterAll(() => rmSync(world, { recursive: true }));

beforeAll(async () => {
  const named = ["paris", "tokyo", "king", "man", "woman", "スマホ", "new", "york"];
  const sentences = topicSentences(1600, { topics: 40, words: 6 }).map((tokens) =>
    tokens.map((word) => named[/^t(\d+)w0$/.exec(word)?.[1]] ?? word),
  );
  const edges = randomDag(80)
    .map((edge) => edge.join("\t"))
    .join("\n");
  const files = {
    "corpus.txt": asText(sentences),
    "questions-words.txt": ": royals\nman king woman paris\n",
    "wordsim353.tsv": "paris\ttokyo\t8\nking\tman\t5\nking\ttokyo\t1\n",
    "hyperlex-all.txt": "n5 n0 9\nn0 n5 1\nn7 n6 2\n",
    "noun_closure.tsv": edges,
    "categories.tsv": edges,
    "animals.tsv": "dog\tmammal\ncat\tmammal\nmammal\tanimal\n",
  };
  for (let index = 0; index < 20; index++)
    files[`articles/${"ab"[index % 2]}/${index}.txt`] = asText([
      ...sentences.slice(80 * index, 80 * index + 80),
      ["rare", "paris"],
    ]);
  for (const folder of ["articles/a", "articles/b", "bin", "node_modules"])
    mkdirSync(join(world, folder), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(world, name), content);
  const { hierarchy, save, train } = library;
  await save(await train(sentences, { sample: 0 }), join(world, "base.bin"));
  await save(await train(join(world, "articles"), { sample: 0, seed: 2 }), join(world, "news.safetensors"));
  await save((await hierarchy(randomDag(80))).embedding, join(world, "nouns.safetensors"));
  writeFileSync(join(world, "cc.ja.300.vec.gz"), gzipSync(readFileSync(join(world, "base.bin"))));
  symlinkSync(COMMAND, join(world, "bin/umekomi"));
  symlinkSync(ROOT, join(world, "node_modules/umekomi"));
});

test.each(pages.filter((page) => examplesOf(page).length > 0))("the examples of %s run", (page) => {
  const { folder } = scratch();
  cpSync(world, folder, { recursive: true, verbatimSymlinks: true });
  const options = {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, PATH: join(folder, "bin") + delimiter + process.env.PATH },
  };
  for (const [, language, code] of examplesOf(page)) {
    const imports = code.includes("import ") ? "" : `import { ${Object.keys(library)} } from "umekomi";\n`;
    // Installing is tested by scripts/check-install.js, and the explorer would not end.
    const commands = code.replace(/^(npm .*|npx umekomi explore .*)$/gm, "").replaceAll("npx ", "");
    const { status, stderr } =
      language === "sh"
        ? spawnSync("sh", ["-e", "-c", commands], options)
        : spawnSync(process.execPath, ["--input-type=module", "-e", imports + code], options);
    expect(status, `${code}\n${stderr}`).toBe(0);
  }
});

test("the manual names every export", () => {
  const manual = pages.map(textOf).join();
  expect(Object.keys(library).filter((name) => !new RegExp(`\`${name}\\b|\\b${name}[.(]`).test(manual))).toEqual([]);
});
