// Reading, writing and querying against gensim and NumPy: node bench/files.js [--rows N] [--dim N] [--skip-peer-text]
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measure, printMachine, python, scratch, startTable, umekomi } from "./process.js";
import { writeSynthetic } from "./synthetic.js";

const { values } = parseArgs({
  options: {
    rows: { type: "string", default: "340000" },
    dim: { type: "string", default: "300" },
    "skip-peer-text": { type: "boolean" },
  },
});
const [rows, dim, withText] = [Number(values.rows), Number(values.dim), !values["skip-peer-text"]];
const file = (name) => join(scratch, name);
const ours = (work) => measure([process.execPath, join(import.meta.dirname, "files-ours.js"), work, scratch]);
const peer = (work) => measure(python("gensim_files.py", work, scratch));
const results = (...runs) => Object.assign({}, ...runs.map(({ stdout }) => JSON.parse(stdout)));
const fastest = (run) => [run(), run(), run()].sort((a, b) => a.seconds - b.seconds)[0];

printMachine();
writeSynthetic(file("given.bin"), rows, dim);
const [all, text, binary] = [ours("all"), ours("read-text"), ours("read-binary")];
const first = fastest(() => measure(umekomi("similar", file("ours.safetensors"), "w7")));
const own = { ...results(all, text, binary), first: first.seconds };
const theirs = results(peer(withText ? "all" : "queries"), ...(withText ? [peer("read-text")] : []));
rmSync(file("gensim.vec"), { force: true });
theirs.first = fastest(() => peer("first")).seconds;

const printRow = startTable(`${rows} x ${dim}`, "umekomi", "gensim or NumPy", "Ratio");
const works = {
  readText: "Read text",
  writeText: "Write text",
  readBinary: "Read binary",
  query: "One query",
  batch: "1,000 queries",
  first: "Start to first answer",
};
for (const [key, name] of Object.entries(works))
  printRow(
    name,
    `${own[key].toPrecision(3)} s`,
    `${theirs[key]?.toPrecision(3)} s`,
    (theirs[key] / own[key]).toFixed(1),
  );

for (const key of ["neighbors", "batchNeighbors"]) {
  const same = own[key].filter((found, index) => String(found.toSorted()) === String(theirs[key][index].toSorted()));
  console.log(`The same ten neighbours: ${same.length} of ${own[key].length}`);
}
const streamed = [umekomi("info", file("ours.vec")), umekomi("convert", file("given.bin"), file("out.npy"))].map(
  measure,
);
const peaks = [text, binary, first, ...streamed].map(({ megabytes }) => megabytes.toFixed(0));
console.log(
  `Peak MB for a matrix of ${(rows * dim * 4) / 1e6}, in text, binary, native, info, convert: ${peaks.join(", ")}`,
);
