// What spark/job.py is given, how it is started, and what its failure means.
import { join } from "node:path";
import { OptionError } from "../errors.js";
import { quoted } from "../wording.js";
import type { SparkOptions } from "./options.js";

export interface Job {
  readonly input: readonly string[];
  readonly options: SparkOptions;
  readonly shards: number;
  /** On this machine, for the driver's files. */
  readonly folder: string;
  /** The commands that run driver-step.js, and umekomi here and on an executor. */
  readonly plan: readonly string[];
  readonly driver: readonly string[];
  readonly executor: readonly string[];
  /** The arguments that count a shard's words, and that add up those counts. */
  readonly count: readonly string[];
  readonly combine: readonly string[];
}

/** In cluster mode the driver would run on another machine, and the result would stay there. */
export function submitArguments(master: string | undefined, conf: readonly string[]): string[] {
  if (conf.some((setting) => /^spark\.submit\.deployMode\s*=\s*cluster/.test(setting)))
    throw new OptionError(
      "The driver merges the shards and writes the result, so it must run on this machine. Leave out spark.submit.deployMode=cluster.",
      { code: "CONFLICTING_OPTIONS" },
    );
  return [
    ...(master ? ["--master", master] : []),
    "--deploy-mode",
    "client",
    ...conf.flatMap((each) => ["--conf", each]),
  ];
}

/** On Windows spark-submit is a batch file, which only the shell can start, and which has its arguments parsed twice. */
export function submitCommand(args: readonly string[], sparkHome?: string, platform: string = process.platform) {
  const name = platform === "win32" ? "spark-submit.cmd" : "spark-submit";
  const command = sparkHome ? join(sparkHome, "bin", name) : name;
  if (platform !== "win32") return { command, args, shell: false };
  const unsafe = [command, ...args].find((each) => /["%!^&|<>\r\n]/.test(each));
  if (unsafe)
    throw new OptionError(
      `Windows would take ${quoted(unsafe)} for a command. Put such a setting in Spark's conf/spark-defaults.conf.`,
      { code: "INVALID_OPTION", found: unsafe },
    );
  // A batch file that is found on PATH by a quoted name gets the wrong folder as its own.
  return { command: sparkHome ? `"${command}"` : command, args: args.map((each) => `"${each}"`), shell: true };
}

const OUT_OF_MEMORY = /OutOfMemoryError|MemoryError|exited with code 52|exceeding (physical )?memory limits|OOMKilled/;

/** The cause among the stack traces of a failed job. */
export function causeOf(failure: string): string {
  const own = /(?:^|RuntimeError: )<<(.*?)>>$/ms.exec(failure)?.[1];
  if (own) return own;
  const lines = failure.split(/\r?\n/).filter((line) => line.trim() && !/^\s/.test(line));
  const causes = new Set(lines.map((line) => line.replace(/^Caused by: |^: /, "")));
  const advice = OUT_OF_MEMORY.test(failure)
    ? "\nSpark ran out of memory. Raise spark.executor.memory and spark.driver.memory with `conf`."
    : "";
  return `Spark failed:\n${[...causes].slice(0, 8).join("\n")}${advice}`;
}
