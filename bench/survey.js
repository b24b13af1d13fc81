// Every feature on a small input and on one ten times its size, beside the time that it takes to read that input.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as library from "../dist/index.js";
import { measure, printMachine, scratch, startTable, umekomi } from "./process.js";
import { writeSynthetic } from "./synthetic.js";

const [data, only = ""] = process.argv.slice(2);
const lines = readFileSync(join(data, "kyoto.ja.txt"), "utf8").split("\n");
const { load, convert, ...calls } = library;

/** 40,000 words in 77 dimensions, 40,000 lines of Japanese and 20,000 nodes, times `scale`. */
async function prepare(scale) {
  const file = (name) => join(scratch, `${scale}-${name}`);
  writeSynthetic(file("a.bin"), 40_000 * scale, 77);
  writeSynthetic(file("b.bin"), 40_000 * scale, 77, { seed: 2, firstWord: 10_000 * scale });
  const text = lines.slice(0, 40_000 * scale);
  writeFileSync(file("text"), text.join("\n"));
  const labelled = text
    .slice(0, 4000 * scale)
    .map((line, index, all) => JSON.stringify({ text: line, label: Math.floor((4 * index) / all.length) }));
  writeFileSync(file("labelled.jsonl"), labelled.join("\n"));
  const parent = (node) => Math.floor(((node * 0.618034) % 1) * node);
  writeFileSync(
    file("edges"),
    Array.from({ length: 20_000 * scale }, (_, node) => `n${node + 1}\tn${parent(node + 1)}\n`).join(""),
  );
  return file;
}

const written = (format) => [
  `write ${format}`,
  (f) => ["convert", f("a.bin"), f(`a.${format}`)],
  (f, { a }) => library.save(a, f(`out.${format}`)),
];
const read = (format) => [`read ${format}`, (f) => ["info", f(`a.${format}`)], (f) => load(f(`a.${format}`))];
const trained = (name, flags, options) => [
  name,
  (f) => ["train", f("text"), "-o", f("t.safetensors"), "--epochs", 1, "--dim", 77, ...flags],
  (f) => calls.train(f("text"), { epochs: 1, dim: 77, ...options }),
];
const QUERIES = Array.from({ length: 300 }, (_, index) => `w${3 * index}`);

/** Its name, the command's arguments, and the library's call on loaded vectors. */
const FEATURES = [
  ["count", (f) => ["count", f("text")], (f) => calls.count(f("text"))],
  [
    "phrases, 2 passes",
    (f) => ["phrases", f("text"), "--passes", 2, "-o", f("p.tsv")],
    (f) => calls.phrases(f("text"), { passes: 2 }),
  ],
  ["coverage", (f) => ["coverage", f("text"), "--vectors", f("a.bin")], (f, { a }) => calls.coverage(f("text"), a)],
  trained("train, subwords", ["--subwords", "1-3"], { subwords: "1-3" }),
  trained("train", [], {}),
  [
    "evaluate --classify",
    (f) => ["evaluate", f("t.safetensors"), "--classify", f("labelled.jsonl")],
    async (f) => calls.evaluate(await load(f("t.safetensors")), { classify: f("labelled.jsonl") }),
  ],
  [
    "hierarchy",
    (f) => ["hierarchy", f("edges"), "--dim", 7, "-o", f("h.safetensors")],
    (f) => calls.hierarchy(f("edges"), { dim: 7 }),
  ],
  ...["safetensors", "vec", "npy", "parquet", "tsv"].flatMap((format) => [written(format), read(format)]),
  [
    "convert to int8",
    (f) => ["convert", f("a.bin"), f("q.safetensors"), "--precision", "int8"],
    (f) => convert(f("a.bin"), f("q.safetensors"), { precision: "int8" }),
  ],
  ["similar, 300 words", (f) => ["similar", f("a.bin"), ...QUERIES], (_, { a }) => a.similarBatch(QUERIES)],
  [
    "analogy, 3CosMul",
    (f) => ["analogy", f("a.bin"), "w0 - w1 + w3", "--method", "mul"],
    (_, { a }) => a.analogy("w0 - w1 + w3", { method: "mul" }),
  ],
  [
    "wmd, 150 words each",
    (f) => ["wmd", f("a.bin"), QUERIES.slice(150).join(" "), QUERIES.slice(0, 150).join(" ")],
    (_, { a }) => a.moversDistance(QUERIES.slice(150), QUERIES.slice(0, 150)),
  ],
  ["classes", (f) => ["classes", f("a.bin")], (_, { a }) => calls.classes(a)],
  ["expand", (f) => ["expand", f("a.bin"), f("b.bin"), "-o", f("o.bin")], (_, { a, b }) => calls.expand(a, b)],
  ["align", (f) => ["align", f("a.bin"), f("b.bin"), "-o", f("o.bin")], (_, { a, b }) => calls.align(a, b)],
  ["compare", (f) => ["compare", f("a.bin"), f("b.bin")], (_, { a, b }) => calls.compare(a, b)],
  ["merge", (f) => ["merge", f("a.bin"), f("b.bin"), "-o", f("o.bin")], (_, { a, b }) => calls.merge([a, b])],
  ["plot", (f) => ["plot", f("a.bin"), "-o", f("o.svg")], (_, { a }) => calls.plot(a)],
];

printMachine();
const sizes = [];
for (const scale of [1, 10]) {
  const file = await prepare(scale);
  sizes.push({ file, loaded: { a: await load(file("a.bin")), b: await load(file("b.bin")) } });
}
const printRow = startTable("Seconds", "Command, small", "Command, large", "Library, small", "Library, large");
const timeCommand = (argumentsFor) =>
  sizes.map(({ file }) => measure(umekomi(...argumentsFor(file))).seconds.toFixed(2));
printRow("Reading the text (`tokenize`)", ...timeCommand((f) => ["tokenize", f("text")]), "", "");
printRow("Reading the vectors (`info`)", ...timeCommand((f) => ["info", f("a.bin")]), "", "");
for (const [name, argumentsFor, call] of FEATURES.filter(([each]) => each.match(only))) {
  const times = timeCommand(argumentsFor);
  for (const { file, loaded } of sizes) {
    const start = performance.now();
    await call(file, loaded);
    times.push(((performance.now() - start) / 1000).toFixed(2));
  }
  printRow(name, ...times);
}
