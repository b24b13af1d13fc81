// Hyperbolic embeddings against gensim, against Euclidean space, and on the published benchmarks.
import { join } from "node:path";
import { Argument, Command } from "commander";
import { measure, printMachine, python, scratch, startTable, umekomi } from "./process.js";

const SPACES = ["euclidean", "poincare"];
const TRAINED = ["--objective", "ancestors"];
const output = join(scratch, "points.vec");
const ranks = ({ meanRank, map }) => `${meanRank.toFixed(2)} / ${map.toFixed(3)}`;

function run(...args) {
  const { stdout, ...usage } = measure(umekomi(...args, "--json", "--quiet"));
  return { result: JSON.parse(stdout), ...usage };
}

/** Scores the exported text file, so that what counts is the coordinates that a user gets. */
const score = (space, ...flags) => run("evaluate", output, "--space", space, ...flags).result[0];

const parts = {
  distances(data) {
    const printRow = startTable(
      "Hierarchy",
      "MAP of links",
      "Ten nearest",
      "Rank correlation",
      "Distortion",
      "Seconds",
    );
    for (const file of ["mammal_closure.tsv", "products.txt", "noun_closure.tsv"]) {
      const { result, seconds } = run(
        "hierarchy",
        join(data, "hierarchies", file),
        "-o",
        join(scratch, "points.safetensors"),
      );
      const { linkMap, tenNearest, correlation, distortion } = result.reconstruction;
      const scores = [linkMap, tenNearest, correlation, distortion];
      printRow(file, ...scores.map((value) => value.toFixed(3)), seconds.toFixed(1));
    }
  },
  published(data) {
    const [nouns, mammals] = ["noun", "mammal"].map((name) => join(data, `hierarchies/${name}_closure.tsv`));
    const printRow = startTable("Work", "Result", "Seconds", "Peak MB");
    const embed = (name, edges, dim, ...flags) => {
      const { result, seconds, megabytes } = run("hierarchy", edges, "-o", output, "--dim", dim, ...TRAINED, ...flags);
      const scores = result.linkPrediction ?? score("poincare", "--reconstruction", edges).reconstruction;
      printRow(`${name}, ${dim} dimensions`, ranks(scores), seconds.toFixed(1), megabytes.toFixed(0));
    };
    for (const dim of [2, 5, 10]) embed("Nouns", nouns, dim);
    const { spearman, covered } = score(
      "poincare",
      "--entailment",
      join(data, "evaluation/hyperlex-all.txt"),
    ).entailment;
    printRow("HyperLex, 10 dimensions", `${spearman.toFixed(3)} on ${covered} pairs`, "", "");
    embed("Nouns, link prediction", nouns, 10, "--hold-out", 0.1);
    embed("Mammals", mammals, 5);
    embed("Mammals, published recipe", mammals, 5, "--recipe", "published");
    const { stdout, megabytes } = measure(python("gensim_poincare.py", nouns, 10, 2));
    printRow(
      "gensim on nouns, 10 dimensions, 2 epochs, training only",
      "",
      Number(stdout).toFixed(1),
      megabytes.toFixed(0),
    );
  },
  hierarchies(data, dims, edges) {
    const printRow = startTable("Dimensions", ...SPACES);
    for (const dim of dims) {
      const embed = (space) =>
        run(
          "hierarchy",
          join(data, `hierarchies/${edges}_closure.tsv`),
          "-o",
          output,
          "--dim",
          dim,
          "--space",
          space,
          ...TRAINED,
        );
      const cell = ({ result: { reconstruction }, seconds }) =>
        `${ranks(reconstruction)}${reconstruction.sampled ? "*" : ""} (${seconds.toFixed(0)} s)`;
      printRow(dim, ...SPACES.map(embed).map(cell));
    }
  },
  text(data, dims) {
    const printRow = startTable("Dimensions", ...SPACES);
    for (const dim of dims) {
      const cells = SPACES.map((space) => {
        const { seconds } = run("train", join(data, "enwiki.txt"), "-o", output, "--dim", dim, "--space", space);
        const spearman = (file) =>
          score(space, "--similarity", join(data, "evaluation", file)).similarity.spearman.toFixed(3);
        return `${spearman("wordsim353.tsv")} / ${spearman("simlex999.txt")} (${seconds.toFixed(0)} s)`;
      });
      printRow(dim, ...cells);
    }
  },
};

new Command("bench/hyperbolic.js")
  .argument("<data>", "folder with enwiki.txt, hierarchies/ and evaluation/")
  .addArgument(new Argument("<part>").choices(Object.keys(parts)))
  .option("--dims <list>", "dimensions to compare, with commas between", "2,5,10,20,50,200")
  .option("--edges <name>", "the hierarchy to compare on: mammal or noun", "mammal")
  .action((data, part, { dims, edges }) => {
    printMachine();
    parts[part](data, dims.split(","), edges);
  })
  .parse();
