import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { cpuQuota } from "../dist/runtime/node/cpu-quota.js";
import { scratch } from "./support.js";

const version1 = (quota) => ({ "cpu/cpu.cfs_quota_us": `${quota}\n`, "cpu/cpu.cfs_period_us": "100000\n" });

test.each([
  ["a container with version 2", "0::/", { "cpu.max": "400000 100000\n" }, 4],
  ["half a CPU", "0::/", { "cpu.max": "50000 100000\n" }, 1],
  ["no quota", "0::/", { "cpu.max": "max 100000\n" }, Infinity],
  ["a quota on a group above", "0::/a/b", { "a/cpu.max": "250000 100000\n", "a/b/cpu.max": "max 100000\n" }, 3],
  ["version 1, which shows the host's path", "5:memory:/x\n4:cpu,cpuacct:/docker/1f", version1(200000), 2],
  ["version 1 without a quota", "4:cpu,cpuacct:/", version1(-1), Infinity],
  ["another system", undefined, {}, Infinity],
])("the CPU quota of %s", (_, membership, groups, expected) => {
  const { folder, file } = scratch();
  const files = Object.entries(groups).map(([name, content]) => [`sys/fs/cgroup/${name}`, content]);
  for (const [name, content] of [["proc/self/cgroup", membership], ...files]) {
    mkdirSync(dirname(file(name)), { recursive: true });
    file(name, content);
  }
  expect(cpuQuota(folder)).toBe(expected);
});
