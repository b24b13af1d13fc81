// Speed and quality by the number of threads. Numbers past the machine's cores share those, which tests quality alone.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { score } from "./quality.js";

const powersOfTwo = Array.from({ length: Math.log2(availableParallelism()) + 1 }, (_, power) => String(2 ** power));
const program = new Command("bench/scaling.js")
  .argument("<corpus>", "any text")
  .argument("[flags...]", "flags for train, after --")
  .option("--data <folder>", "folder with evaluation/, to score English vectors")
  .option("--threads <list>", "numbers of threads", (text) => text.split(","), powersOfTwo)
  .parse();
const [corpus, ...flags] = program.args;
const { data, threads } = program.opts();

// The calling thread does all that is not spread over the workers. Its own clock leaves out what waits for a core.
const REPORT = `data:text/javascript,
  import { readFileSync } from "node:fs";
  process.on("exit", () => {
    const { user, system } = process.cpuUsage();
    const own = process.platform === "linux" && readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[0] / 1e9;
    const serial = own || performance.eventLoopUtilization().active / 1e3;
    console.log(JSON.stringify({ seconds: process.uptime(), work: (user + system) / 1e6, serial }));
  });`;

const folder = mkdtempSync(join(tmpdir(), "umekomi-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const output = join(folder, "vectors.safetensors");
const command = ["--import", REPORT, join(import.meta.dirname, "../dist/cli/main.js"), "train", corpus, "-o", output];
const rows = {};
for (const count of threads) {
  const env = { ...process.env, UMEKOMI_CORES: count };
  const { seconds, work, serial } = JSON.parse(
    execFileSync(process.execPath, [...command, "--quiet", ...flags], { env }),
  );
  const [analogies, wordSim, simLex] = data ? await score(output, data) : [];
  const figures = { seconds, cpuSeconds: work, serialSeconds: serial, serialPercent: (100 * serial) / work };
  rows[count] = Object.fromEntries(
    Object.entries({ ...figures, ...(data && { analogies, wordSim, simLex }) }).map(([name, value]) => [
      name,
      Number(value.toPrecision(3)),
    ]),
  );
}
console.table(rows);
