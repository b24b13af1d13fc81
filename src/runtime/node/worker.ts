import { workerData } from "node:worker_threads";
import { expose } from "comlink";

/** With no name, the module is only loaded. */
async function runTask(module: string, name: string, input: unknown): Promise<unknown> {
  return (await import(module))[name]?.(input);
}

export type RunTask = typeof runTask;

expose(runTask, workerData);
