import { InputError } from "../errors.js";
import { byteSize } from "../wording.js";
import { memoryAdvice, readKernel } from "./node/platform.js";

export const PAGE_BYTES = 65536;
export const MAX_MEMORY_BYTES = 65535 * PAGE_BYTES;

type KernelName = "words" | "algebra" | "decimal" | "train" | "graph" | "japanese" | "contexts";

const compiled = new Map<KernelName, WebAssembly.Module>();

function compile(name: KernelName): WebAssembly.Module {
  // Fused multiply-add needs relaxed SIMD, which came with Node 22.
  const fused = (name === "algebra" || name === "train") && readKernel(`${name}.fused`);
  return new WebAssembly.Module(fused && WebAssembly.validate(fused) ? fused : readKernel(name));
}

/** A new instance of a kernel module, with its exported variables set from `variables`. */
export function instantiate<Exports>(
  name: KernelName,
  memory: WebAssembly.Memory,
  variables: object = {},
  imports: WebAssembly.Imports = {},
): Exports {
  const module = compiled.get(name) ?? compile(name);
  compiled.set(name, module);
  const { exports } = new WebAssembly.Instance(module, { env: { memory }, ...imports });
  setVariables(exports, variables);
  return exports as Exports;
}

export function setVariables(kernel: object, variables: object): void {
  for (const [name, value] of Object.entries(variables))
    (kernel as Record<string, WebAssembly.Global>)[name].value = value;
}

/** A zeroed memory. It reserves addresses for `mostBytes`, so every memory states the most that it will need. */
export function createMemory(bytes: number, { mostBytes = bytes, shared = false } = {}): WebAssembly.Memory {
  const [initial, maximum] = [bytes, mostBytes].map((size) => Math.ceil(size / PAGE_BYTES));
  try {
    return new WebAssembly.Memory({ initial, maximum, shared });
  } catch (cause) {
    throw outOfMemory(bytes, cause);
  }
}

export function outOfMemory(bytes: number, cause: unknown): InputError {
  return new InputError(`There is no room for ${byteSize(bytes)} more. ${memoryAdvice()}`, {
    code: "OUT_OF_MEMORY",
    expected: bytes,
    cause,
  });
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
