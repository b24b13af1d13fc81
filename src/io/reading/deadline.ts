import { createContext, Script } from "node:vm";

const sandbox = createContext({ work: undefined });
const call = new Script("work()");

/** Runs synchronous work, and throws if it takes longer than `timeout` milliseconds. */
export function withDeadline<Result>(timeout: number, work: () => Result): Result {
  sandbox.work = work;
  try {
    return call.runInContext(sandbox, { timeout: Math.ceil(timeout) });
  } finally {
    sandbox.work = undefined;
  }
}
