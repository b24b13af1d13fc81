import { workerData } from "node:worker_threads";
import { expose } from "comlink";
import { outcomeOf, type TaskOutcome } from "../outcome.js";

/** With no name, the module is only loaded. */
function runTask(module: string, name: string, input: unknown): Promise<TaskOutcome> {
  return outcomeOf(async () => (await import(module))[name]?.(input));
}

export type RunTask = typeof runTask;

expose(runTask, workerData);
