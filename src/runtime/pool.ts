import { type Remote, wrap } from "comlink";
import { nextTurn, startThread, type Thread, usableCores } from "./node/threads.js";
import type { RunTask } from "./node/worker.js";
import { outputOf } from "./outcome.js";

/** A function that any thread can run: `module` is the URL of the module that exports it as `name`. */
export interface Task<Input, Output> {
  readonly module: string;
  readonly name: string;
  readonly run: (input: Input) => Output;
}

export function defineTask<Input, Output>(module: string, run: (input: Input) => Output): Task<Input, Output> {
  return { module, name: run.name, run };
}

/** Runs tasks, `size` at a time. */
export interface Runner {
  readonly size: number;
  run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
}

/** Lets timers, signals and I/O have their turn during long work on the calling thread. */
export async function pause(signal?: AbortSignal): Promise<void> {
  await nextTurn();
  signal?.throwIfAborted();
}

const WORTH_A_WORKER = 2e9;
const WORTH_A_MESSAGE = 1e8;

/** Worker threads, each started when it is first needed. */
export class Pool implements Runner {
  readonly size: number;
  /** Runs on the calling thread, for work that is over before a worker could start. */
  readonly inline: Runner;
  readonly #workers: Thread[] = [];
  readonly #idle: Remote<RunTask>[] = [];
  readonly #running = new Set<(reason: unknown) => void>();
  readonly #closing = new AbortController();
  #failure?: { reason: unknown };

  /** Whoever makes a pool must close it. */
  constructor(threads: number | undefined, signal?: AbortSignal) {
    signal?.throwIfAborted();
    this.size = Math.min(threads ?? Infinity, usableCores());
    this.inline = { size: 1, run: (task, input) => pause(signal).then(() => task.run(input)) };
    signal?.addEventListener("abort", () => this.#fail(signal.reason), { signal: this.#closing.signal });
  }

  /** Lends a pool to `work`. No worker outlives the call, however it ends. */
  static async use<Result>(
    threads: number | undefined,
    signal: AbortSignal | undefined,
    work: (pool: Pool) => Promise<Result>,
  ) {
    const pool = new Pool(threads, signal);
    try {
      // The race also ends work that is waiting for something other than a task, such as the user's next sentence.
      return await Promise.race([work(pool), new Promise<never>((_, reject) => pool.#running.add(reject))]);
    } finally {
      await pool.close();
    }
  }

  /** Starts the workers and has them load some tasks now, if work of this size is to come. */
  warm(work: number, ...tasks: { module: string }[]): void {
    const modules = tasks.map(({ module }) => module);
    for (let thread = 0; thread < this.size && this.for(work) === this; thread++) {
      const remote = this.#start();
      for (const module of modules) remote(module, "", undefined).catch(() => {});
      this.#idle.push(remote);
    }
  }

  /** The runner for so many multiplications. */
  for(work: number): Runner {
    return this.size > 1 && work > (this.#workers.length > 0 ? WORTH_A_MESSAGE : WORTH_A_WORKER) ? this : this.inline;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#fail(new Error("The pool is closed."));
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }

  run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output> {
    if (this.#failure) return Promise.reject(this.#failure.reason);
    const remote = this.#idle.pop() ?? this.#start();
    return new Promise((resolve, reject) => {
      this.#running.add(reject);
      remote(task.module, task.name, input)
        .finally(() => {
          this.#running.delete(reject);
          this.#idle.push(remote);
        })
        .then((outcome) => resolve(outputOf(outcome) as Output))
        .catch(reject);
    });
  }

  #start(): Remote<RunTask> {
    const thread = startThread((cause) => this.#fail(new Error(`A worker thread died: ${cause}.`)));
    this.#workers.push(thread);
    return wrap<RunTask>(thread.endpoint);
  }

  #fail(reason: unknown): void {
    this.#failure ??= { reason };
    for (const reject of this.#running) reject(this.#failure.reason);
  }
}

/** Calls `work` for jobs 0 to `count` - 1, `threadCount` at a time. No two jobs that overlap get the same thread. */
export async function forEachJob(
  count: number,
  threadCount: number,
  work: (job: number, thread: number) => Promise<void>,
) {
  let next = 0;
  const runThread = async (thread: number) => {
    while (next < count) await work(next++, thread);
  };
  try {
    await Promise.all(Array.from({ length: threadCount }, (_, thread) => runThread(thread)));
  } finally {
    next = count;
  }
}

/** Cuts `count` items into equal ranges of at most `most`, as many for each thread, and calls `work` for each. */
export function forEachRange(
  count: number,
  most: number,
  threadCount: number,
  work: (start: number, end: number, thread: number) => Promise<void>,
) {
  const size = Math.ceil(count / (threadCount * Math.ceil(count / most / threadCount))) || 1;
  return forEachJob(Math.ceil(count / size), threadCount, (job, thread) =>
    work(job * size, Math.min(count, (job + 1) * size), thread),
  );
}

/** Runs `task` on each input as it comes, and yields the outputs in the inputs' order. */
export async function* mapInOrder<Input, Output>(pool: Pool, task: Task<Input, Output>, inputs: AsyncIterable<Input>) {
  const running: Promise<Output>[] = [];
  const start = (input: Input) => {
    const output = pool.run(task, input);
    // A failure is thrown when its turn comes, and must not count as unhandled until then.
    output.catch(() => {});
    running.push(output);
  };
  // The first input waits for a second: if none comes, no worker starts.
  const waiting: Input[] = [];
  for await (const input of inputs) {
    if (waiting.push(input) === 1 && running.length === 0) continue;
    for (const next of waiting.splice(0)) {
      const finished = running.length === pool.size ? [await running.shift()] : [];
      start(next);
      yield* finished as Output[];
    }
  }
  for (const input of waiting) yield await pool.inline.run(task, input);
  for (const output of running) yield await output;
}
