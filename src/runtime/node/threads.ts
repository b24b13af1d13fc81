// Node's threads. The browser build has src/runtime/browser/threads.ts in its place.
import { MessageChannel, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";

export { availableParallelism } from "node:os";
export { setImmediate as nextTurn } from "node:timers/promises";

export interface Thread {
  readonly endpoint: Endpoint;
  terminate(): unknown;
}

export function startThread(onDeath: (cause: string) => void): Thread {
  const { port1, port2 } = new MessageChannel();
  // The parent's flags are not passed on: some, such as --input-type, stop a worker from starting.
  // Tasks make little garbage, and the default space for it is most of what a worker takes.
  const resourceLimits = { maxYoungGenerationSizeMb: 8 };
  const options = { execArgv: [], resourceLimits, workerData: port2, transferList: [port2] };
  const worker = new Worker(new URL("./worker.js", import.meta.url), options);
  worker.on("error", (error) => onDeath(error.message)).on("exit", (code) => onDeath(`it ended with status ${code}`));
  return { endpoint: port1 as unknown as Endpoint, terminate: () => worker.terminate() };
}
