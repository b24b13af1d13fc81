// Trains with umekomi and its peers on the same corpus with the same settings, each as a whole process.
import { join } from "node:path";
import { Command } from "commander";
import { flagName } from "../dist/options.js";
import { DEFAULT_RATES } from "../dist/train/words/options.js";
import { measure, peerProgram, printMachine, python, scratch, startTable, umekomi } from "./process.js";
import { score } from "./quality.js";

const list = (text) => text.split(",").filter(Boolean);
const MODES =
  "skipgram:negative:100,skipgram:negative:300,cbow:negative:100,skipgram:hierarchical:100,cbow:hierarchical:100";
const command = new Command("bench/train.js")
  .argument("<data>", "folder with enwiki.txt and evaluation/")
  .option("--corpus <file>", "another corpus, of tokens with spaces between")
  .option("--modes <list>", "model:loss:dimensions, then :3-6 for subwords, with commas between", list, list(MODES))
  .option("--peers <list>", "peers to run", list, ["gensim", "fasttext"])
  .option("--seeds <list>", "seeds to average over", list, ["1", "2", "3"])
  .option("--epochs <n>", "passes over the corpus", Number, 5)
  .option("--threads <n>", "threads for every tool", Number, 2)
  .option("--no-quality", "skip the English test sets")
  .parse();
const [data] = command.args;
const { corpus = join(data, "enwiki.txt"), modes, peers, seeds, epochs, threads, quality } = command.opts();

const binary = join(scratch, "vectors.bin");
const tools = {
  umekomi(options) {
    const flags = Object.entries(options).flatMap(([name, value]) => [flagName(name), value]);
    return { command: umekomi("train", corpus, "-o", binary, "--quiet", ...flags), output: binary };
  },
  gensim: (options) => ({
    command: python("gensim_train.py", corpus, binary, JSON.stringify(options)),
    output: binary,
  }),
  fasttext({ model, loss, dim, window, negative, minCount, sample, lr, subwords = "0-0" }) {
    const [minn, maxn] = subwords.split("-");
    const prefix = join(scratch, "fasttext");
    const shape = {
      dim,
      ws: window,
      neg: negative,
      minCount,
      t: sample,
      loss: loss === "negative" ? "ns" : "hs",
      minn,
      maxn,
      bucket: maxn > 0 ? 2e6 : 0,
    };
    const flags = Object.entries({
      input: corpus,
      output: prefix,
      epoch: epochs,
      thread: threads,
      lr,
      verbose: 0,
      ...shape,
    });
    return {
      command: [peerProgram("fasttext"), model, ...flags.flatMap(([name, value]) => [`-${name}`, value])],
      output: `${prefix}.vec`,
    };
  },
};

printMachine();
const qualityHeadings = quality ? ["Analogies", "WordSim-353", "SimLex-999"] : [];
const printRow = startTable("Mode", "Tool", "Seconds", "Times umekomi's", "Peak MB", ...qualityHeadings);
for (const mode of modes) {
  const [model, loss, dim, subwords] = mode.split(":");
  const settings = {
    model,
    loss,
    dim: Number(dim),
    window: 5,
    negative: 5,
    minCount: 5,
    sample: 1e-3,
    epochs,
    threads,
    ...(subwords && { subwords }),
  };
  const runs = Object.fromEntries(["umekomi", ...peers].map((tool) => [tool, []]));
  // Tools take turns, so that a slow spell of the machine falls on all of them.
  for (const seed of seeds) {
    for (const tool of Object.keys(runs)) {
      const { command, output } = tools[tool]({
        ...settings,
        lr: subwords ? 0.05 : DEFAULT_RATES[model],
        seed: Number(seed),
      });
      const { seconds, megabytes } = measure(command);
      runs[tool].push([seconds, megabytes, ...(quality ? await score(output, data) : [])]);
    }
  }
  const means = (tool) =>
    runs[tool][0].map((_, field) => runs[tool].reduce((sum, run) => sum + run[field], 0) / seeds.length);
  for (const tool of Object.keys(runs)) {
    const [seconds, megabytes, ...scores] = means(tool);
    const ratio = (seconds / means("umekomi")[0]).toFixed(1);
    printRow(mode, tool, seconds.toFixed(1), ratio, megabytes.toFixed(0), ...scores.map((value) => value?.toFixed(4)));
  }
}
