// Long work in JavaScript that cannot be cut into short jobs, moved off the calling thread as a whole.
import { proxy, releaseProxy, wrap } from "comlink";
import { startThread } from "./node/threads.js";
import type { RunTask } from "./node/worker.js";
import { outputOf } from "./outcome.js";

/** An exported function, as a `Task` is. It may start a pool of its own, and waits for each report to be taken. */
export interface BackgroundTask<Input, Report, Output> {
  readonly module: string;
  readonly run: (
    input: Input,
    report: (message: Report) => Promise<void>,
    signal?: AbortSignal,
  ) => Output | Promise<Output>;
}

interface Background<Report> {
  /** Whether the work is over so soon that it may stay on the calling thread. */
  readonly isBrief: boolean;
  readonly signal?: AbortSignal;
  readonly onReport?: (message: Report) => void;
}

/** Leaves the event loop free while the task runs. An error of `onReport` ends the task, and is thrown as it is. */
export async function runInBackground<Input, Report, Output>(
  task: BackgroundTask<Input, Report, Output>,
  input: Input,
  { isBrief, signal, onReport }: Background<Report>,
): Promise<Output> {
  signal?.throwIfAborted();
  if (isBrief) return task.run(input, async (message) => onReport?.(message), signal);
  let fail: (reason: unknown) => void = () => {};
  const failure = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const abort = () => fail(signal?.reason);
  const report = (message: Report) => {
    try {
      onReport?.(message);
    } catch (error) {
      fail(error);
    }
  };
  const thread = startThread((cause) => fail(new Error(`A worker thread died: ${cause}.`)), true);
  signal?.addEventListener("abort", abort);
  const remote = wrap<RunTask>(thread.endpoint);
  try {
    const outcome = remote(task.module, task.run.name, input, proxy(report));
    return outputOf(await Promise.race([failure, outcome])) as Output;
  } finally {
    signal?.removeEventListener("abort", abort);
    // This also holds the proxy until the end. Comlink closes the channel of one that is garbage collected.
    remote[releaseProxy]();
    await thread.terminate();
  }
}
