#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { addAlign } from "./align.js";
import { addAnalogy } from "./analogy.js";
import { addClasses } from "./classes.js";
import { addCompare } from "./compare.js";
import { addConvert } from "./convert.js";
import { addCount } from "./count.js";
import { addCoverage } from "./coverage.js";
import { addEvaluate } from "./evaluate.js";
import { reportFailure } from "./exit.js";
import { addExpand } from "./expand.js";
import { addExplore } from "./explore.js";
import { addHierarchy } from "./hierarchy.js";
import { addInfo } from "./info.js";
import { addMeasures } from "./measures.js";
import { addMerge } from "./merge.js";
import { addNeighbors } from "./neighbors.js";
import { addPhrases } from "./phrases.js";
import { addSpark } from "./spark.js";
import { addTokenize } from "./tokenize.js";
import { addTrain } from "./train.js";

// `umekomi … | head` closes the pipe on purpose.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportFailure(error);
  process.exit();
});
process.stderr.on("error", () => {});

const { version, description } = createRequire(import.meta.url)("../../package.json");
const program = new Command("umekomi").description(description).version(version).exitOverride();
// Each command loads the library only when it runs, so that --help answers at once.
for (const add of [
  addTrain,
  addHierarchy,
  addExpand,
  addAlign,
  addCompare,
  addMerge,
  addSpark,
  addCoverage,
  addTokenize,
  addCount,
  addPhrases,
  addNeighbors,
  addAnalogy,
  addMeasures,
  addClasses,
  addEvaluate,
  addConvert,
  addInfo,
  addExplore,
])
  add(program);

await program.parseAsync().catch((error) => {
  reportFailure(error);
  // Standard input may still be open, and would keep the process waiting.
  process.stdin.destroy();
});
