import { CommanderError } from "commander";
import { OptionError, UmekomiError } from "../errors.js";
import { printMessage } from "./print.js";

const INPUT_PROBLEM = 1;
const WRONG_USAGE = 2;
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Prints an error and sets the exit status. Only faults of the program itself show a stack. */
export function reportFailure(error: unknown): void {
  // src/cli/interrupt.ts passes the signal on as the process ends.
  if (error instanceof Error && error.name === "AbortError") process.exit(INPUT_PROBLEM);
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
