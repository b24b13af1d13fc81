import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";

const peers = process.env.UMEKOMI_PEERS ?? join(import.meta.dirname, ".peers");
if (!existsSync(join(peers, "bin/python"))) {
  console.error("The peers are not installed. Run bench/install-peers first.");
  process.exit(1);
}

/** A folder that is removed when the benchmark ends. */
export const scratch = mkdtempSync(join(tmpdir(), "umekomi-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const peerProgram = (name) => join(peers, "bin", name);
export const umekomi = (...args) => [process.execPath, join(import.meta.dirname, "../dist/cli/main.js"), ...args];
export const python = (script, ...args) => [peerProgram("python"), join(import.meta.dirname, "peers", script), ...args];

/** Runs a whole process, and returns its wall time, its peak resident memory and what it printed. */
export function measure(command) {
  // Where these are set, they hold OpenBLAS back from its fastest kernels.
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  const usage = join(scratch, "usage");
  const start = performance.now();
  const args = ["-f", "%M", "-o", usage, ...command.map(String)];
  const { status, stdout, stderr, error } = spawnSync(peerProgram("time"), args, {
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${error ?? stderr.slice(-2000)}`);
  return { seconds, megabytes: (Number(readFileSync(usage, "utf8")) * 1024) / 1e6, stdout };
}

export function printMachine() {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);
}

/** Prints a Markdown table's head, and returns the function that prints its rows. */
export function startTable(...headings) {
  const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  printRow(...headings);
  printRow(...headings.map(() => "---"));
  return printRow;
}
