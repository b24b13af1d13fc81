// An embedding of 4,000,000 x 300, which is over 4 GiB, loads, answers, expands and saves. It needs 12 GB of disk.
import assert from "node:assert/strict";
import { join } from "node:path";
import { expand, load, save } from "../dist/index.js";
import { measure, printMachine, scratch, umekomi } from "./process.js";
import { writeSynthetic } from "./synthetic.js";

const [basePath, donorPath, output] = ["base.bin", "donor.bin", "out.safetensors"].map((name) => join(scratch, name));
printMachine();
writeSynthetic(basePath, 4_000_000, 300);
writeSynthetic(donorPath, 60_000, 300, { seed: 2, firstWord: 3_960_000 });

async function step(name, work) {
  const start = performance.now();
  const result = await work();
  console.log(
    `${name}: ${((performance.now() - start) / 1000).toFixed(1)} s, peak ${(process.resourceUsage().maxRSS / 976).toFixed(0)} MB`,
  );
  return result;
}

const base = await step("Load", () => load(basePath));
const { embedding } = await step("Expand", async () => expand(base, await load(donorPath)));
await step("Save", () => save(embedding, output));
const answers = await step("Four queries", () => [1, 2, 3, 4].map(() => embedding.similar("w4019997")));
assert.deepEqual(answers[3], answers[0]);
// Words of one topic have the same number modulo 5,000.
assert(answers[0].every(({ word }) => word.match(/\d+/)[0] % 5000 === 4997));
const { seconds, stdout } = measure(umekomi("similar", output, "w4019997", "--json"));
assert.deepEqual(JSON.parse(stdout)[0].neighbors, answers[0]);
console.log(`The command gives the same answer from the saved file in ${seconds.toFixed(1)} s.`);
