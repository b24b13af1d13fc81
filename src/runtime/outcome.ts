// An error loses its class and its fields on the way between threads, so ours travel as plain data.
import { InputError, OptionError, UmekomiError } from "../errors.js";

export type TaskOutcome = { output: unknown } | { failure: Pick<UmekomiError, "name" | "message" | "code" | "facts"> };

export async function outcomeOf(work: () => unknown): Promise<TaskOutcome> {
  try {
    return { output: await work() };
  } catch (error) {
    if (!(error instanceof UmekomiError)) throw error;
    const { name, message, code, facts } = error;
    return { failure: { name, message, code, facts } };
  }
}

export function outputOf(outcome: TaskOutcome): unknown {
  if ("output" in outcome) return outcome.output;
  const { name, message, code, facts } = outcome.failure;
  throw new (name === "OptionError" ? OptionError : InputError)(message, { code, ...facts });
}
