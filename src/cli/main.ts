#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { explainSystemError } from "../errors.js";
import { STANDARD_OUTPUT } from "../io/bytes/descriptor.js";
import { refuseMistakenValues } from "./command.js";
import { addAdded } from "./commands/added.js";
import { addAlign } from "./commands/align.js";
import { addAnalogy } from "./commands/analogy.js";
import { addClasses } from "./commands/classes.js";
import { addCompare } from "./commands/compare.js";
import { addConvert } from "./commands/convert.js";
import { addCount } from "./commands/count.js";
import { addCoverage } from "./commands/coverage.js";
import { addDictionary } from "./commands/dictionary.js";
import { addEvaluate } from "./commands/evaluate.js";
import { addExpand } from "./commands/expand.js";
import { addExplore } from "./commands/explore.js";
import { addHierarchy } from "./commands/hierarchy.js";
import { addInfo } from "./commands/info.js";
import { addIsA } from "./commands/is-a.js";
import { addMeasures } from "./commands/measures.js";
import { addMerge } from "./commands/merge.js";
import { addNeighbors } from "./commands/neighbors.js";
import { addPhrases } from "./commands/phrases.js";
import { addPlace } from "./commands/place.js";
import { addRelations } from "./commands/relations.js";
import { addSpark } from "./commands/spark.js";
import { addTerms } from "./commands/terms.js";
import { addTokenize } from "./commands/tokenize.js";
import { addTrain } from "./commands/train.js";
import { reportFailure } from "./exit.js";
import { restartIfAddressesAreScarce } from "./restart.js";

await restartIfAddressesAreScarce();

// `umekomi … | head` closes the pipe on purpose.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportFailure(explainSystemError(error, "write", "standard output"));
  process.exit();
});
process.stderr.on("error", () => {});

const { version, description } = createRequire(import.meta.url)("../../package.json");
const program = new Command("umekomi").description(description).version(version).exitOverride();
// Each command loads the library only when it runs, so that --help answers at once.
for (const add of [
  addTrain,
  addHierarchy,
  addPlace,
  addRelations,
  addExpand,
  addAdded,
  addAlign,
  addCompare,
  addMerge,
  addSpark,
  addCoverage,
  addTokenize,
  addCount,
  addPhrases,
  addTerms,
  addDictionary,
  addNeighbors,
  addAnalogy,
  addMeasures,
  addIsA,
  addClasses,
  addEvaluate,
  addConvert,
  addInfo,
  addExplore,
])
  add(program);
refuseMistakenValues(program);

// `umekomi tokenize a.txt >> a.txt` would never end.
program.hook("preAction", async () =>
  (await import("../io/bytes/claims.js")).claimDescriptor(STANDARD_OUTPUT, "Standard output"),
);

await program.parseAsync().catch((error) => {
  reportFailure(error);
  // Standard input may still be open, and would keep the process waiting.
  process.stdin.destroy();
});
