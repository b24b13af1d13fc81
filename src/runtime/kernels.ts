import { readKernel } from "./node/platform.js";

export const PAGE_BYTES = 65536;

type KernelName = "words" | "algebra" | "decimal" | "train" | "graph" | "japanese";

const compiled = new Map<KernelName, WebAssembly.Module>();

function compile(name: KernelName): WebAssembly.Module {
  // Fused multiply-add needs relaxed SIMD, which came with Node 22.
  const fused = (name === "algebra" || name === "train") && readKernel(`${name}.fused`);
  return new WebAssembly.Module(fused && WebAssembly.validate(fused) ? fused : readKernel(name));
}

/** A new instance of a kernel module, with its exported variables set from `variables`. */
export function instantiate<Exports>(name: KernelName, memory?: WebAssembly.Memory, variables: object = {}): Exports {
  const module = compiled.get(name) ?? compile(name);
  compiled.set(name, module);
  const { exports } = new WebAssembly.Instance(module, memory && { env: { memory } });
  setVariables(exports, variables);
  return exports as Exports;
}

export function setVariables(kernel: object, variables: object): void {
  for (const [name, value] of Object.entries(variables))
    (kernel as Record<string, WebAssembly.Global>)[name].value = value;
}

export function growTo(memory: WebAssembly.Memory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
