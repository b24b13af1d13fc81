// Trains with umekomi and its peers on the same corpus with the same settings, each as a whole process.
import { join } from "node:path";
import { Command } from "commander";
import { corpusOf } from "./corpora.js";
import { measure, printMachine, scratch, startTable } from "./process.js";
import { means, score } from "./quality.js";
import { settingsOf, trainers } from "./trainers.js";

const list = (text) => text.split(",").filter(Boolean);
const MODES =
  "skipgram:negative:100,skipgram:negative:290,cbow:negative:128,skipgram:hierarchical:80,cbow:hierarchical:100";
const command = new Command("bench/train.js")
  .argument("<data>", "folder with enwiki.txt and evaluation/")
  .option("--corpus <file>", "another corpus, of tokens with spaces between")
  .option("--millions <n>", "million tokens to take from enwiki.txt", Number, 4)
  .option("--modes <list>", "model:loss:dimensions, then :3-6 for subwords, with commas between", list, list(MODES))
  .option("--peers <list>", "peers to run", list, ["gensim", "fasttext"])
  .option("--seeds <list>", "seeds to average over", list, ["1", "2", "3"])
  .option("--epochs <n>", "passes over the corpus", Number, 5)
  .option("--threads <n>", "threads for every tool", Number, 2)
  .option("--no-quality", "skip the English test sets")
  .parse();
const [data] = command.args;
const {
  millions,
  corpus = corpusOf(data, "en", millions),
  modes,
  peers,
  seeds,
  epochs,
  threads,
  quality,
} = command.opts();

printMachine();
const qualityHeadings = quality ? ["Analogies", "WordSim-353", "SimLex-999"] : [];
const printRow = startTable("Mode", "Tool", "Seconds", "Times umekomi's", "Peak MB", ...qualityHeadings);
for (const mode of modes) {
  const settings = { ...settingsOf(mode), recipe: "word2vec", epochs, threads };
  const runs = Object.fromEntries(["umekomi", ...peers].map((tool) => [tool, []]));
  // Tools take turns, so that a slow spell of the machine falls on all of them.
  for (const seed of seeds) {
    for (const tool of Object.keys(runs)) {
      const { command, output } = trainers[tool](corpus, join(scratch, tool), { ...settings, seed: Number(seed) });
      const { seconds, megabytes } = measure(command);
      runs[tool].push([seconds, megabytes, ...(quality ? await score(output, data) : [])]);
    }
  }

  for (const tool of Object.keys(runs)) {
    const [seconds, megabytes, ...scores] = means(runs[tool]);
    const ratio = (seconds / means(runs.umekomi)[0]).toFixed(1);
    printRow(mode, tool, seconds.toFixed(1), ratio, megabytes.toFixed(0), ...scores.map((value) => value?.toFixed(4)));
  }
}
