// The quality of --recipe word2vec beside gensim's, over modes, languages, sizes, dimensions and epochs.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { corpusOf } from "./corpora.js";
import { measure, scratch, startTable } from "./process.js";
import { means, score } from "./quality.js";
import { settingsOf, trainers } from "./trainers.js";

const list = (text) => text.split(",");
const program = new Command("bench/parity.js")
  .argument("<data>", "folder with enwiki.txt, kyoto.ja.txt and evaluation/")
  .option(
    "--cases <list>",
    "million tokens:dimensions:epochs:seeds",
    list,
    list("1:50:5:2,1:100:1:2,1:300:3:2,4:50:1:2,4:100:5:1,4:300:2:1,17:100:1:1"),
  )
  .option(
    "--modes <list>",
    "model:loss",
    list,
    list("skipgram:negative,cbow:negative,skipgram:hierarchical,cbow:hierarchical"),
  )
  .option("--languages <list>", "en, ja", list, ["en", "ja"])
  .option("--tools <list>", "tools to run", list, ["umekomi", "gensim"])
  .option(
    "--keep <file>",
    "keep gensim's scores here, so that a later run need not train it again",
    join(scratch, "kept"),
  )
  .parse();
const [data] = program.args;
const { cases, modes, languages, tools, keep } = program.opts();
const kept = existsSync(keep) ? JSON.parse(readFileSync(keep, "utf8")) : {};

async function scoreOf(tool, corpus, language, options, key) {
  if (tool === "gensim" && kept[key]) return kept[key];
  const { command, output } = trainers[tool](corpus, join(scratch, tool), { ...options, recipe: "word2vec" });
  measure(command);
  const scores = await score(output, data, language);
  if (tool === "gensim") writeFileSync(keep, JSON.stringify(Object.assign(kept, { [key]: scores })));
  return scores;
}

const printRow = startTable("Language", "Million tokens", "Dimensions", "Epochs", "Mode", "Similarity", "Analogies");
for (const each of cases) {
  const [millions, dim, epochs, seeds] = each.split(":").map(Number);
  for (const language of languages) {
    const corpus = corpusOf(data, language, millions);
    for (const mode of modes) {
      const results = [];
      for (const tool of tools) {
        const runs = [];
        for (let seed = 1; seed <= seeds; seed++) {
          const options = { ...settingsOf(`${mode}:${dim}`), epochs, seed, threads: 2 };
          runs.push(
            await scoreOf(tool, corpus, language, options, [language, millions, dim, epochs, mode, seed].join()),
          );
        }
        results.push(means(runs));
      }
      const similarity = results.map(([, first, second]) => ((first + second) / 2).toFixed(3)).join(" / ");
      const analogies = language === "en" ? results.map(([accuracy]) => accuracy.toFixed(3)).join(" / ") : "";
      printRow(language, millions, dim, epochs, mode, similarity, analogies);
    }
  }
}
