// Times this build and another built checkout in turns, to show whether a change cost speed.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { Embedding, save } from "../dist/index.js";
import { Random } from "../dist/math/random.js";
import { measure, printMachine, scratch, startTable } from "./process.js";

const command = new Command("bench/against.js")
  .argument("<checkout>", "the other checkout, built")
  .argument("<data>", "folder with enwiki.txt, kyoto.ja.txt and hierarchies/")
  .option("--only <pattern>", "the jobs to run, as a regular expression", "")
  .option("--rounds <n>", "runs of each job with each build; the fastest counts", Number, 5)
  .parse();
const [other, data] = command.args.map((path) => resolve(path));
const { only, rounds } = command.opts();
const builds = [other, join(import.meta.dirname, "..")];

// Each build reads files of its own making, since this one's have checksums to verify.
const source = join(scratch, "source.bin");
const random = new Random(1);
const randomRow = () => Float32Array.from({ length: 300 }, () => random.uniform() - 0.5);
await save(Embedding.from(Array.from({ length: 200_000 }, (_, row) => [`w${row}`, randomRow()])), source);

const run = (build, ...args) => measure([process.execPath, join(build, "dist/cli/main.js"), ...args, "--quiet"]);
const whole =
  (...args) =>
  (build) =>
  () => ({ "": run(build, ...args).seconds });
const output = join(scratch, "out.safetensors");
// Releases differ in how much they thin out by default.
const training = (flags) =>
  whole("train", join(data, "enwiki.txt"), "-o", output, "--sample", 0.001, ...flags.split(" "));

function converted(build, name, flags = []) {
  const path = join(scratch, `${builds.indexOf(build)}-${name}`);
  run(build, "convert", source, path, ...flags);
  return path;
}

const inLibrary =
  (work, name, ...flags) =>
  (build) => {
    const args = [join(import.meta.dirname, "against-work.js"), build, work, converted(build, name, flags)];
    return () => JSON.parse(measure([process.execPath, ...args]).stdout);
  };

/** Each takes a build, prepares its files, and returns the function that times it. */
const JOBS = {
  "train skip-gram": training("--epochs 2"),
  "train skip-gram, 300": training("--epochs 1 --dim 300"),
  "train CBOW": training("--epochs 2 --model cbow"),
  "train hierarchical softmax": training("--epochs 1 --loss hierarchical"),
  "train subwords": training("--epochs 1 --subwords 3-6"),
  "train Japanese": whole("train", join(data, "kyoto.ja.txt"), "-o", output, "--sample", 0.001, "--epochs", 1),
  hierarchy: whole("hierarchy", join(data, "hierarchies/noun_closure.tsv"), "-o", output),
  "read text": inLibrary("read", "file.vec"),
  "read binary": inLibrary("read", "file.bin"),
  "read NumPy": inLibrary("read", "file.npy"),
  "read Parquet": inLibrary("read", "file.parquet"),
  "search float32": inLibrary("search", "file.safetensors"),
  "search float16": inLibrary("search", "file.safetensors", "--precision", "float16"),
  "search int8": inLibrary("search", "file.safetensors", "--precision", "int8"),
  "similar, as a command": (build) => whole("similar", converted(build, "file.safetensors"), "w1")(build),
  "convert to native": whole("convert", source, output),
  "convert to text": whole("convert", source, join(scratch, "out.vec")),
};

printMachine();
const printRow = startTable("Job", "The other's seconds", "This build's", "Ratio");
for (const [job, prepare] of Object.entries(JOBS).filter(([name]) => new RegExp(only).test(name))) {
  const timers = builds.map(prepare);
  const runs = builds.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 ? [1, 0] : [0, 1]) {
      rmSync(output, { force: true });
      runs[side].push(timers[side]());
    }
  }
  for (const part of Object.keys(runs[0][0])) {
    const [before, after] = runs.map((each) => Math.min(...each.map((seconds) => seconds[part])));
    printRow(part ? `${job}: ${part}` : job, before.toFixed(3), after.toFixed(3), (after / before).toFixed(2));
  }
}
