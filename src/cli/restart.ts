// Clusters limit a process's address space, and the flag that lets Node live with that works only at its start.
import { addressLimit, SMALL_RESERVATIONS } from "../runtime/node/address-space.js";
import { STOP_SIGNALS } from "./exit.js";

/** Above this, the usual reservations of a large machine's threads fit. */
const AMPLE_ADDRESSES = 4e12;

/** Runs the command in a new process if this one could not. It then never returns. */
export async function restartIfAddressesAreScarce(): Promise<void> {
  if (addressLimit() > AMPLE_ADDRESSES) return;
  if (process.execArgv.includes(SMALL_RESERVATIONS)) {
    // The channel closes when the first process is killed, and this one must not go on alone.
    if (process.connected) process.on("disconnect", () => process.kill(process.pid, "SIGKILL")).channel?.unref();
    return;
  }
  const [script, ...args] = process.argv.slice(1);
  // The shell's <(…) names a descriptor, which a child inherits only if it is listed.
  const named = args.map((arg) => Number(/\/fd\/(\d+)$/.exec(arg)?.[1] ?? 0));
  const stdio = Array.from({ length: Math.max(2, ...named) + 1 }, (_, descriptor) =>
    descriptor <= 2 || named.includes(descriptor) ? descriptor : ("ignore" as const),
  );
  const { fork } = await import("node:child_process");
  const child = fork(script, args, { execArgv: [...process.execArgv, SMALL_RESERVATIONS], stdio: [...stdio, "ipc"] });
  for (const name of STOP_SIGNALS) process.on(name, () => child.kill(name));
  await new Promise(() =>
    child.on("exit", (status, signal) => {
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      process.exit(status ?? 1);
    }),
  );
}
