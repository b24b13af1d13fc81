// Finds the public names of a built checkout, by using it.
import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

const FIXTURES = join(import.meta.dirname, "../fixtures/version-1");

export const INPUTS = {
  "edges.tsv": "dog\tmammal\ncat\tmammal\nmammal\tanimal\nanimal\tthing\nthing\ttop\n",
  "pairs.tsv": "t0w0\tt0w1\t9\nt0w0\tt1w1\t1\n",
  "is-a.tsv": "n5\tn0\t9\nn0\tn5\t1\n",
  "tree.tsv": "n1\tn0\n",
  "questions.txt": ": topics\nt0w0 t0w1 t1w0 t1w1\n",
  "labelled.csv": `text,label\n${"t0w0,a\nt1w0,b\n".repeat(5)}`,
};

/** With P for plain.safetensors and H for hierarchy.safetensors. */
const JSON_RUNS = [
  "train corpus.txt -o trained.vec --dim 4",
  "hierarchy edges.tsv -o tree.safetensors --hold-out 0.9 --epochs 5",
  "expand expanded.safetensors P -o larger.safetensors --corpus corpus.txt",
  "align P expanded.safetensors -o aligned.vec",
  "translate P P t0w0",
  "compare P outputs.safetensors",
  "merge P outputs.safetensors -o merged.vec",
  "coverage corpus.txt --vectors phrases.safetensors",
  "phrases corpus.txt -o found.tsv --threshold 1",
  "similar P t0w0",
  "ancestors H n19",
  "descendants H n0",
  "analogy P t0w0 + t1w1",
  "similarity P t0w0 t0w1",
  "distance P t0w0 t0w1",
  "rank P t0w0 t0w1",
  "odd-one-out P t0w0 t0w1 t1w0",
  "vector P t0w0",
  "wmd P t0w0 t0w1",
  "depth H n1",
  "is-a H n1 n0",
  "evaluate P P --analogies questions.txt --similarity pairs.tsv --classify labelled.csv",
  "evaluate H --entailment is-a.tsv --reconstruction tree.tsv",
  "convert P small.safetensors --precision int8",
  "info expanded.safetensors",
  "plot P -o map.svg",
];

const run = (checkout, args, cwd) =>
  promisify(execFile)(process.execPath, [join(checkout, "dist/cli/main.js"), ...args], { cwd });

function keyPaths(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((item) => keyPaths(item, `${path}[]`));
  if (!(value instanceof Object)) return [path];
  return Object.entries(value).flatMap(([key, item]) => keyPaths(item, `${path}.${key}`));
}

export async function libraryNames(checkout) {
  const [library, browser] = await Promise.all(
    ["dist/index.js", "dist/browser/bundle.js"].map((path) => import(pathToFileURL(join(checkout, path)))),
  );
  const members = (object) => [object, Object.getPrototypeOf(object)].flatMap(Object.getOwnPropertyNames);
  return {
    exports: Object.keys(library),
    browserExports: Object.keys(browser),
    Embedding: [...members(await library.load(join(FIXTURES, "plain.safetensors"))), ...members(library.Embedding)],
    SpaceMap: [...members(await library.SpaceMap.load(join(FIXTURES, "local.map"))), ...members(library.SpaceMap)],
  };
}

/** The flags of each command. */
export async function commandFlags(checkout) {
  const names = (await run(checkout, ["--help"])).stdout.split("Commands:")[1].match(/(?<=^ {2})[a-z][\w-]+/gm);
  const flags = {};
  for (const name of names.filter((each) => each !== "help"))
    flags[name] = (await run(checkout, [name, "--help"])).stdout.match(/(?<=^ {2}(-\w, )?)--?[\w-]+/gm);
  return flags;
}

/** The keys that `--json` prints, by command line. `folder` must hold the `INPUTS`. */
export async function jsonKeys(checkout, folder) {
  cpSync(FIXTURES, folder, { recursive: true });
  const keys = {};
  for (const line of JSON_RUNS) {
    const args = line.split(" ").map((word) => ({ P: "plain.safetensors", H: "hierarchy.safetensors" })[word] ?? word);
    keys[line] = [...new Set(keyPaths(JSON.parse((await run(checkout, [...args, "--json"], folder)).stdout)))];
  }
  return keys;
}
