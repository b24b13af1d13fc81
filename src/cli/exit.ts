import { CommanderError } from "commander";
import { OptionError, UmekomiError } from "../errors.js";
import { printMessage } from "./print.js";

const INPUT_PROBLEM = 1;
const WRONG_USAGE = 2;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Prints an error and sets the exit status. Only faults of the program itself show a stack. */
export function reportFailure(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    return;
  }
  process.exitCode = error instanceof OptionError ? WRONG_USAGE : INPUT_PROBLEM;
  if (error instanceof UmekomiError || (error instanceof Error && "errno" in error))
    printMessage(`error: ${error.message}`);
  else if (error instanceof RangeError && /allocation failed/i.test(error.message))
    printMessage("error: There is not enough memory. Use fewer words or dimensions.");
  else console.error(error);
}

/**
 * Holds back Ctrl-C until `write` has removed its partial file. At any other time nothing needs cleaning up, so the
 * signal is left to end the process at once.
 */
export async function cleanlyInterruptible<Result>(write: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stop = (name: NodeJS.Signals) => controller.abort(name);
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    return await write(controller.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}
