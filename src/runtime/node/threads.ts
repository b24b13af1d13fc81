// Node's threads. The browser build has src/runtime/browser/threads.ts in its place.
import { availableParallelism } from "node:os";
import { MessageChannel, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import { addressLimit } from "./address-space.js";
import { cpuQuota } from "./cpu-quota.js";

export { setImmediate as nextTurn } from "node:timers/promises";

export interface Thread {
  readonly endpoint: Endpoint;
  terminate(): unknown;
}

/** Node reserves up to half of this for a thread, and the tables need the rest. */
const ADDRESSES_PER_THREAD = 3e9;

let quota: number | undefined;

/** How many threads can work at once. UMEKOMI_CORES stands in for the system's count. */
export function usableCores(): number {
  quota ??= cpuQuota();
  const cores = Math.floor(Number(process.env.UMEKOMI_CORES)) || Math.min(availableParallelism(), quota);
  return Math.max(1, Math.min(cores, Math.floor(addressLimit() / ADDRESSES_PER_THREAD)));
}

export function startThread(onDeath: (cause: string) => void, makesGarbage = false): Thread {
  const { port1, port2 } = new MessageChannel();
  // The parent's flags are not passed on: some, such as --input-type, stop a worker from starting.
  // Most tasks make little garbage, and the default space for it is most of what a worker takes.
  const resourceLimits = makesGarbage ? {} : { maxYoungGenerationSizeMb: 8 };
  const options = { execArgv: [], resourceLimits, workerData: port2, transferList: [port2] };
  const worker = new Worker(new URL("./worker.js", import.meta.url), options);
  worker.on("error", (error) => onDeath(error.message)).on("exit", (code) => onDeath(`it ended with status ${code}`));
  return { endpoint: port1 as unknown as Endpoint, terminate: () => worker.terminate() };
}
