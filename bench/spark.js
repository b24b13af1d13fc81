// Sharded training against one machine and against MLlib. spark-submit must be on PATH.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { measure, printMachine, scratch, startTable, umekomi } from "./process.js";
import { score } from "./quality.js";

const program = new Command("bench/spark.js")
  .argument("<data>", "folder with enwiki.txt and evaluation/")
  .option("--no-mllib", "skip MLlib")
  .parse();
const { mllib } = program.opts();
const [corpus, output] = [join(program.args[0], "enwiki.txt"), join(scratch, "vectors.bin")];
const settings = [
  "spark.driver.host=127.0.0.1",
  "spark.driver.bindAddress=127.0.0.1",
  "spark.ui.enabled=false",
  "spark.driver.memory=4g",
  "spark.executor.memory=2g",
];
const cluster = ["--master", "local-cluster[2,1,2048]", ...settings.flatMap((setting) => ["--conf", setting])];
Object.assign(process.env, { SPARK_LOCAL_IP: "127.0.0.1" });

/** Of the whole machine, since executors are no children that a timer would wait for. */
function busySeconds() {
  const [user, nice, system] = readFileSync("/proc/stat", "utf8").split(/\s+/).slice(1, 4).map(Number);
  return (user + nice + system) / 100;
}

printMachine();
const printRow = startTable("Tool", "Seconds", "CPU seconds", "Analogies", "WordSim-353", "SimLex-999");
const runs = [
  ["One machine", umekomi("train", corpus, "-o", output)],
  ["4 shards", umekomi("spark", corpus, "-o", output, ...cluster)],
  ...(mllib
    ? [["MLlib", ["spark-submit", ...cluster, join(import.meta.dirname, "peers/mllib_train.py"), corpus, output, 4, 5]]]
    : []),
];
for (const [name, command] of runs) {
  const before = busySeconds();
  const { seconds } = measure(command);
  const busy = busySeconds() - before;
  printRow(
    name,
    seconds.toFixed(0),
    busy.toFixed(0),
    ...(await score(output, program.args[0])).map((value) => value.toFixed(3)),
  );
}
