// Ctrl-C ends the process at once, until a command has something to lose. From then on the first one asks the work to
// stop, and only a second one ends the writing of a finished result.
import { STOP_SIGNALS } from "./exit.js";

/** A terminal signals the whole group, and npm passes the signal on too, so one key press may arrive twice. */
const ECHO_MS = 200;

const [first, second] = [new AbortController(), new AbortController()];
let received: { name: NodeJS.Signals; at: number } | undefined;
let isListening = false;

function onSignal(name: NodeJS.Signals): void {
  received ??= { name, at: performance.now() };
  first.abort();
  if (performance.now() - received.at > ECHO_MS) second.abort();
}

function listen(): void {
  if (isListening) return;
  isListening = true;
  for (const name of STOP_SIGNALS) process.on(name, onSignal);
  // The shell must learn of the signal, or a script would go on to its next line.
  process.on("exit", () => {
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
    if (received) process.kill(process.pid, received.name);
  });
}

/** For work that cleans up or saves a checkpoint when it is stopped. */
export function firstInterrupt(): AbortSignal {
  listen();
  return first.signal;
}

export function secondInterrupt(): AbortSignal {
  listen();
  return second.signal;
}
