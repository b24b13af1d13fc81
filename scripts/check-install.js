// Installs the package outside the checkout, from `npm pack` and from a git URL, and uses it as a newcomer would.
// The git install takes the last commit, not the working tree.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { glosses } from "../examples/wordnet.js";

const PROGRAM = `
import { type Embedding, expand, explore, load, save, train } from "umekomi";
import type * as Browser from "umekomi/browser";
const base: Embedding = await train("corpus.txt", { dim: 16, minCount: 20, epochs: 20, model: "cbow" });
const { embedding, report } = await expand(base, [await train("corpus.txt", { dim: 24, epochs: 20, threads: 2 })]);
await save(embedding, "library.vec");
export type PageEmbedding = Awaited<ReturnType<typeof Browser.load>>;
const { url, close } = await explore(embedding, { port: 0 });
if (!(await (await fetch(url)).text()).includes("<canvas")) throw new Error("The explorer's page is missing.");
await close();
console.log(JSON.stringify({ added: report.added, found: (await load("library.vec")).similar("water", { top: 3 }).length }));
`;

const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const checkout = resolve(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "umekomi-install-"));

function check(name, source) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  writeFileSync(join(folder, "corpus.txt"), [...glosses("verb")].map((tokens) => tokens.join(" ")).join("\n"));
  run(folder, "npm", "install", source, "@types/node@20");

  const umekomi = (line) => run(folder, "npx", "--no", "--", "umekomi", ...line.split(" "), "--quiet", "--json");
  umekomi("train corpus.txt -o base.bin --dim 16 --min-count 20 --epochs 20");
  umekomi("train corpus.txt -o donor.safetensors --dim 24 --epochs 20");
  const { added } = JSON.parse(umekomi("expand base.bin donor.safetensors -o expanded.vec"));
  assert(added > 1000);
  assert.equal(JSON.parse(umekomi("similar expanded.vec water"))[0].neighbors.length, 10);
  writeFileSync(join(folder, "japanese.txt"), "猫が魚を食べた");
  assert.deepEqual(JSON.parse(umekomi("tokenize japanese.txt")), ["猫", "が", "魚", "を", "食べ", "た"]);

  umekomi("plot expanded.vec -o map.svg");
  umekomi("convert expanded.vec expanded.parquet");

  writeFileSync(join(folder, "program.ts"), PROGRAM);
  run(
    folder,
    join(checkout, "node_modules/.bin/tsc"),
    "--strict",
    "--types",
    "node",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "program.ts",
  );
  assert.deepEqual(JSON.parse(run(folder, process.execPath, "program.js")), { added, found: 3 });
  console.log(`Installed from ${name}: the command and the library train and expand.`);
}

try {
  run(checkout, "npm", "pack", "--silent", "--pack-destination", scratch);
  const tarball = join(scratch, readdirSync(scratch)[0]);
  assert(statSync(tarball).size < 20e6);
  run(checkout, "npx", "publint", "--strict", tarball);
  check("tarball", tarball);
  check("git", `git+${pathToFileURL(checkout)}`);
} finally {
  rmSync(scratch, { recursive: true });
}
