import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import picomatch from "picomatch";
import type { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { checkInput } from "../io/bytes/claims.js";
import { load } from "../io/load.js";
import { pickOptions, resolveOptions } from "../options.js";
import { type SparkOptions, sparkOptions } from "./options.js";
import { planJob } from "./plan.js";

/** The job starts its own lines with this, to set them apart from Spark's log. */
const OWN_LINE = "umekomi: ";
const KEPT_LOG_LINES = 15;

const inPackage = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const executable = (home: string | undefined, name: string) => (home ? join(home, "bin", name) : name);

/** Spark opens these, so they are checked here. It takes a path, a file: address or a list with commas, and globs in each. */
function checkLocalInputs(input: string, { mecabDictionary, userDictionary }: SparkOptions): void {
  for (const given of [...input.split(","), mecabDictionary ?? [], userDictionary ?? []].flat()) {
    const pattern = resolve(given.replace(/^file:/, ""));
    const { base, isGlob } = picomatch.scan(pattern);
    const matches = isGlob ? picomatch([pattern, `${pattern}/*`]) : () => true;
    const isFolder = statSync(base, { throwIfNoEntry: false })?.isDirectory();
    const paths = isFolder ? readdirSync(base, { recursive: isGlob }).map((name) => join(base, String(name))) : [base];
    for (const path of paths) if (matches(path)) checkInput(path);
  }
}

/**
 * Trains on Apache Spark: shards of the corpus are trained apart and merged, round by round. `input` is any path
 * that Spark reads as lines of text.
 * @example const embedding = await trainOnSpark("hdfs:///corpus", { master: "yarn", shards: 50 })
 */
export async function trainOnSpark(input: string, options: SparkOptions = {}): Promise<Embedding> {
  const { master, conf, shards, threads, executorCommand } = resolveOptions(sparkOptions, options);
  const { signal, onNotice } = options;
  planJob(options, "");
  checkLocalInputs(input, options);
  if (spawnSync(executable(process.env.JAVA_HOME, "java"), ["-version"]).error)
    throw new InputError(
      "Spark needs Java, and none was found. Install Java 17 or later, and put it on PATH or set JAVA_HOME.",
      { code: "SPARK_FAILED" },
    );
  const folder = await mkdtemp(join(tmpdir(), "umekomi-spark-"));
  try {
    const here = [process.execPath, inPackage("../cli/main.js")];
    const plan = [process.execPath, inPackage("./print-plan.js"), JSON.stringify(pickOptions(sparkOptions, options))];
    const job = { input, shards, folder, plan, driver: here, executor: executorCommand?.trim().split(/ +/) ?? here };
    const settings = [`spark.task.cpus=${threads}`, "spark.log.level=WARN", ...conf].flatMap((setting) => [
      "--conf",
      setting,
    ]);
    const args = [
      ...(master ? ["--master", master] : []),
      ...settings,
      inPackage("../../spark/job.py"),
      JSON.stringify(job),
    ];
    const child = spawn(executable(process.env.SPARK_HOME, "spark-submit"), args, {
      stdio: ["ignore", "pipe", "pipe"],
      signal,
    });
    const log: string[] = [];
    for (const stream of [child.stdout, child.stderr]) {
      createInterface({ input: stream }).on("line", (line) => {
        if (line.startsWith(OWN_LINE)) onNotice?.(line.slice(OWN_LINE.length));
        else if (!/^\s+at /.test(line) && log.push(line) > KEPT_LOG_LINES) log.shift();
      });
    }
    const [status] = await once(child, "close").catch((error) => {
      signal?.throwIfAborted();
      if (error.code !== "ENOENT") throw error;
      throw new InputError(
        "spark-submit was not found. Install Spark, with `pip install pyspark` for instance, and put it on PATH or set SPARK_HOME.",
        { code: "SPARK_FAILED" },
      );
    });
    if (existsSync(join(folder, "failure")))
      throw new InputError(await readFile(join(folder, "failure"), "utf8"), { code: "SPARK_FAILED" });
    if (status !== 0)
      throw new InputError(`Spark failed. The end of its log:\n${log.join("\n")}`, { code: "SPARK_FAILED" });
    return await load(join(folder, "merged.safetensors"), { signal });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
