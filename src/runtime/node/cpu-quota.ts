// Node 20 counts the machine's cores even in a container that may use only a few, where more threads only wait.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A file that is absent or closed to us sets no quota. */
function textOf(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

/** The CPUs that Linux's control groups allow this process, rounded up. A group is bound by those above it too. */
export function cpuQuota(root = "/"): number {
  let least = Infinity;
  for (const [, controllers, path] of textOf(join(root, "proc/self/cgroup")).matchAll(/^\d+:([^:\n]*):\/(.*)$/gm)) {
    // Version 2 names no controller.
    if (controllers && !controllers.split(",").includes("cpu")) continue;
    const files = controllers ? ["cpu.cfs_quota_us", "cpu.cfs_period_us"] : ["cpu.max"];
    const groups = path.split("/");
    for (let depth = 0; depth <= groups.length; depth++) {
      const folder = join(root, "sys/fs/cgroup", controllers && "cpu", ...groups.slice(0, depth));
      const [quota, period] = files.flatMap((file) => textOf(join(folder, file)).split(" ")).map(Number);
      if (quota > 0 && period > 0) least = Math.min(least, Math.ceil(quota / period));
    }
  }
  return least;
}
