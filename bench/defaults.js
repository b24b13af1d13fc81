// What each tool gives with its own defaults, and the picture of quality against time.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { evaluate, load } from "../dist/index.js";
import { corpusOf } from "./corpora.js";
import { measure, printMachine, scratch, startTable, umekomi } from "./process.js";
import { score } from "./quality.js";
import { plotQualityByTime } from "./quality-by-time.js";
import { settingsOf, trainers } from "./trainers.js";

const DEFAULTS = {
  umekomi: {},
  gensim: { ...settingsOf("skipgram:negative:100"), epochs: 5, seed: 1 },
  fasttext: { ...settingsOf("skipgram:negative:100:3-6"), epochs: 5, sample: 1e-4 },
};

function run(tool, corpus, options) {
  const { command, output } = trainers[tool](corpus, join(scratch, tool), {
    ...DEFAULTS[tool],
    threads: 2,
    ...options,
  });
  return { output, seconds: measure(command).seconds };
}

const parts = {
  async table(data) {
    const headings = ["Analogies", "WordSim-353 or JWSAN similarity", "SimLex-999 or JWSAN association"];
    const printRow = startTable("Language", "Million tokens", "Tool", "Seconds", ...headings);
    for (const [language, millions] of [
      ["en", 1],
      ["en", 4],
      ["en", 17.5],
      ["ja", 1],
      ["ja", 4],
    ]) {
      const corpus = corpusOf(data, language, millions);
      for (const tool of ["umekomi", "gensim"]) {
        const { output, seconds } = run(tool, corpus);
        const scores = await score(output, data, language);
        printRow(language, millions, tool, seconds.toFixed(1), ...scores.map((value) => value.toFixed(3)));
      }
    }
  },
  async classes(data) {
    const [articles, corpus] = [join(data, "livedoor"), join(scratch, "livedoor.txt")];
    writeFileSync(corpus, measure(umekomi("tokenize", articles, "--skip-lines", 2)).stdout);
    const printRow = startTable("Tool", "Seconds", "Accuracy on articles", "Accuracy on titles");
    for (const tool of ["umekomi", "gensim"]) {
      const { output, seconds } = run(tool, corpus);
      const accuracy = async (keepLines) => {
        const { classification } = await evaluate(await load(output), { classify: articles, skipLines: 2, keepLines });
        return classification.accuracy.toFixed(3);
      };
      printRow(tool, seconds.toFixed(1), await accuracy(), await accuracy(1));
    }
  },
  async picture(data) {
    const corpus = corpusOf(data, "en", 4);
    const tried = { umekomi: [1, 2, 4, 8, 16], gensim: [1, 2, 5, 10], fasttext: [1, 2, 5] };
    const printRow = startTable("Tool", "Epochs", "Seconds", "Similarity");
    const curves = {};
    for (const [tool, list] of Object.entries(tried)) {
      curves[tool] = [];
      for (const epochs of list) {
        const { output, seconds } = run(tool, corpus, { epochs });
        const [, wordSim, simLex] = await score(output, data);
        const quality = (wordSim + simLex) / 2;
        curves[tool].push({ epochs, seconds, quality, isDefault: epochs === (DEFAULTS[tool].epochs ?? 8) });
        printRow(tool, epochs, seconds.toFixed(1), quality.toFixed(3));
      }
    }
    writeFileSync(join(import.meta.dirname, "../docs/quality-by-time.svg"), plotQualityByTime(curves));
  },
};

await new Command("bench/defaults.js")
  .argument("<data>", "folder with enwiki.txt, kyoto.ja.txt, livedoor/ and evaluation/")
  .addArgument(new Argument("<part>").choices(Object.keys(parts)))
  .action((data, part) => {
    printMachine();
    return parts[part](data);
  })
  .parseAsync();
