// Embeds counted is-a pairs, and scores the hypernymy test sets by average precision, through the commands.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";

const program = new Command()
  .argument("<data>", "folder with is-a/")
  .option("--fold <name>", "val or test", "test")
  .parse();
const [folder, scratch] = [join(program.args[0], "is-a"), mkdtempSync(join(tmpdir(), "umekomi-bench-"))];
const model = join(scratch, "model.safetensors");
const umekomi = (args, input) =>
  execFileSync(process.execPath, [join(import.meta.dirname, "../dist/cli/main.js"), ...args, "--json", "--quiet"], {
    input,
    maxBuffer: 2 ** 30,
  });

/** Equal scores share one threshold, as in scikit-learn. */
function averagePrecision(scored) {
  const sorted = scored.toSorted((a, b) => b.score - a.score);
  let [sum, found, counted] = [0, 0, 0];
  for (const [place, { score, isTrue }] of sorted.entries()) {
    found += isTrue;
    if (sorted[place + 1]?.score === score) continue;
    sum += ((found - counted) * found) / (place + 1);
    counted = found;
  }
  return sum / found;
}

const start = performance.now();
const seconds = () => ((performance.now() - start) / 1000).toFixed(1);
umekomi(["hierarchy", join(folder, "pairs.tsv"), "--noisy", "-o", model]);
console.log(`Embedded in ${seconds()} s.`);
const precisions = ["bless", "eval", "leds", "wbless"].map((name) => {
  const [header, ...all] = readFileSync(join(folder, `${name}.tsv`), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));
  const rows = all.filter((row) => row[header.indexOf("fold")] === program.opts().fold);
  const answers = JSON.parse(umekomi(["is-a", model], rows.map(([a, b]) => `${a}\t${b}\n`).join("")));
  const precision = averagePrecision(answers.map(({ score }, index) => ({ score, isTrue: rows[index][2] === "True" })));
  console.log(`${name}: ${precision.toFixed(3)}`);
  return precision;
});
console.log(`Mean ${(precisions.reduce((a, b) => a + b) / 4).toFixed(3)}, after ${seconds()} s in all.`);
rmSync(scratch, { recursive: true });
