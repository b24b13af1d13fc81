import { workerData } from "node:worker_threads";
import { expose } from "comlink";

async function runTask(module: string, name: string, input: unknown): Promise<unknown> {
  return (await import(module))[name](input);
}

export type RunTask = typeof runTask;

expose(runTask, workerData);
