import { workerData } from "node:worker_threads";
import { expose } from "comlink";
import { outcomeOf, type TaskOutcome } from "../outcome.js";

/** With no name, the module is only loaded. */
function runTask(module: string, name: string, input: unknown, report?: unknown): Promise<TaskOutcome> {
  return outcomeOf(async () => (await import(module))[name]?.(input, report));
}

export type RunTask = typeof runTask;

expose(runTask, workerData);
