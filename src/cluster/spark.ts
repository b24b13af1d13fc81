import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import picomatch from "picomatch";
import type { Embedding } from "../embedding/embedding.js";
import { hasCode, InputError } from "../errors.js";
import { load } from "../io/load.js";
import { pickOptions, resolveOptions } from "../options.js";
import { listFiles } from "../text/corpus/folders.js";
import { documentOptions } from "../text/options.js";
import { tokenizerFor } from "./corpus.js";
import { causeOf, type Job, submitArguments, submitCommand } from "./job.js";
import { type SparkOptions, sparkOptions } from "./options.js";
import { planCounting } from "./plan.js";

/** The job starts its own lines with this, to set them apart from Spark's log. */
const OWN_LINE = "umekomi: ";
const KEPT_LOG_LINES = 15;

const inPackage = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Spark opens these, so the local ones are checked here against the outputs. It takes paths, file: addresses and globs. */
async function checkLocalInputs(input: readonly string[], options: SparkOptions): Promise<void> {
  const { mecabDictionary = [], userDictionary = [], phrases = [], exclude } = options;
  for (const given of [input, mecabDictionary, userDictionary, phrases].flat()) {
    const pattern = resolve(given.replace(/^file:/, ""));
    const { base, isGlob } = picomatch.scan(pattern);
    const below = isGlob && existsSync(base) ? readdirSync(base, { recursive: true }) : [];
    const matches = picomatch(pattern);
    for (const path of [pattern, ...below.map((name) => join(base, String(name))).filter((each) => matches(each))]) {
      // Whatever else is wrong with a path here, Spark may find it on another file system.
      await listFiles([path], resolveOptions(documentOptions, { exclude })).catch((error) => {
        if (hasCode(error, "WOULD_OVERWRITE")) throw error;
      });
    }
  }
}

/** Runs spark-submit to its end. */
async function submit(args: readonly string[], { signal, onNotice }: SparkOptions) {
  const { command, shell, args: quoted } = submitCommand(args, process.env.SPARK_HOME);
  const child = spawn(command, quoted, { stdio: ["ignore", "pipe", "pipe"], signal, shell });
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
  return { status, log };
}

/**
 * Trains on Apache Spark: shards of the corpus are trained apart and merged, round by round. The corpus is what
 * `train` reads, at any paths that Spark does.
 * @example const embedding = await trainOnSpark("hdfs:///corpus", { master: "yarn", shards: 50 })
 */
export async function trainOnSpark(
  corpus: string | { paths: readonly string[] },
  options: SparkOptions = {},
): Promise<Embedding> {
  const { master, conf, shards, threads, executorCommand } = resolveOptions(sparkOptions, options);
  const { signal } = options;
  const given = typeof corpus === "string" ? [corpus] : corpus.paths;
  // As for Spark, commas outside a glob's braces part several paths.
  const input = given.flatMap((path) => (existsSync(path) ? path : path.split(/,(?![^{]*})/)));
  const counting = planCounting(options);
  const settings = submitArguments(master, [`spark.task.cpus=${threads}`, "spark.log.level=WARN", ...conf]);
  await checkLocalInputs(input, options);
  if (spawnSync(process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", "java") : "java", ["-version"]).error)
    throw new InputError(
      "Spark needs Java, and none was found. Install Java 17 or later, and put it on PATH or set JAVA_HOME.",
      { code: "SPARK_FAILED" },
    );
  const folder = await mkdtemp(join(tmpdir(), "umekomi-spark-"));
  try {
    const here = [process.execPath, inPackage("../cli/main.js")];
    const job: Job = {
      ...{ input, shards, folder, options: pickOptions(sparkOptions, options), ...counting },
      plan: [process.execPath, inPackage("./driver-step.js")],
      driver: here,
      executor: executorCommand?.trim().split(/ +/) ?? here,
    };
    const inFolder = (name: string) => join(folder, name);
    await writeFile(inFolder("job.json"), JSON.stringify(job));
    const { status, log } = await submit([...settings, inPackage("../../spark/job.py"), inFolder("job.json")], options);
    if (existsSync(inFolder("failure")))
      throw new InputError(causeOf(await readFile(inFolder("failure"), "utf8")), { code: "SPARK_FAILED" });
    if (status !== 0)
      throw new InputError(`Spark failed. The end of its log:\n${log.join("\n")}`, { code: "SPARK_FAILED" });
    const merged = await load(inFolder("merged.safetensors"), { signal });
    // The shards were given tokens, and so know nothing of how the text was split.
    const chosen = JSON.parse(await readFile(inFolder("tokenizer.json"), "utf8"));
    const tokenizer = await tokenizerFor([], { ...options, ...chosen, onNotice: undefined });
    return merged.derive({ tokenizer });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
