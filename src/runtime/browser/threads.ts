import type { Thread } from "../node/threads.js";
import SearchWorker from "./worker.js?worker&inline";

/** Only a page that is cross-origin isolated can share memory with workers. */
export function usableCores(): number {
  return crossOriginIsolated ? navigator.hardwareConcurrency : 1;
}

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

export function startThread(onDeath: (cause: string) => void): Thread {
  const worker = new SearchWorker();
  worker.addEventListener("error", ({ message }) => onDeath(message));
  return { endpoint: worker, terminate: () => worker.terminate() };
}
