// A file is written under a temporary name, which says whose it is. So a later run can remove what a killed one left.
import { readdir, rm, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";

const HOST = crc32(hostname()).toString(36);
const PARTIAL = /^\.umekomi-(?:(\w+)\.(\d+)\.)?[\da-f-]{36}\.partial$/;
/** A writer on another machine cannot be asked, but none rests this long. */
const ABANDONED_MS = 3600_000;

const swept = new Set<string>();

export function partialPathIn(folder: string): string {
  return join(folder, `.umekomi-${HOST}.${process.pid}.${crypto.randomUUID()}.partial`);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Once for each folder, since it may be large. What cannot be removed is left. */
export async function removeAbandonedPartials(folder: string): Promise<void> {
  if (swept.has(folder)) return;
  swept.add(folder);
  const removeIfAbandoned = async (name: string) => {
    const [, host, pid] = PARTIAL.exec(name) as RegExpExecArray;
    const path = join(folder, name);
    const hasEnded = host === HOST && !isRunning(Number(pid));
    if (hasEnded || Date.now() - (await stat(path)).mtimeMs > ABANDONED_MS) await rm(path);
  };
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(names.filter((name) => PARTIAL.test(name)).map(removeIfAbandoned));
}
