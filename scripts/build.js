// Compiles src/ with tsc and each kernel module with AssemblyScript, into dist/, and bundles the pages.
import { execSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import asc from "assemblyscript/asc";

const SHARED_MEMORY = "--enable threads --sharedMemory --maximumMemory 65536";
// --debug only keeps function names, for profilers: the code is optimised all the same.
const FLAGS =
  "-O3 --debug --noAssert --importMemory --initialMemory 1 --runtime stub --use abort= --enable simd --disableWarning 112 --disableWarning 201";
const FUSED = "--enable relaxed-simd";

const builds = {
  words: ["words", ""],
  algebra: ["algebra/index", ""],
  decimal: ["decimal/index", ""],
  "algebra.fused": ["algebra/index", FUSED],
  train: ["train/index", SHARED_MEMORY],
  "train.fused": ["train/index", `${SHARED_MEMORY} ${FUSED}`],
  japanese: ["japanese/index", SHARED_MEMORY],
  contexts: ["contexts/index", SHARED_MEMORY],
  graph: ["graph/index", SHARED_MEMORY],
};

rmSync("dist", { recursive: true, force: true });
for (const [name, [entry, flags]] of Object.entries(builds)) {
  const command = `kernels/${entry}.ts -o dist/kernels/${name}.wasm ${FLAGS} ${flags}`;
  const { error } = await asc.main(command.trim().split(" "), { stderr: process.stderr });
  if (error) throw error;
}
execSync("tsc", { stdio: "inherit" });
await import("./bundle.js");
chmodSync("dist/cli/main.js", 0o755);
await import("./build-ipadic.js");
