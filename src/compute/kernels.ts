import { readFileSync } from "node:fs";

export const PAGE_BYTES = 65536;

type KernelName = "words" | "algebra" | "train" | "graph" | "japanese";

const compiled = new Map<KernelName, WebAssembly.Module>();

function readKernel(file: string): Uint8Array<ArrayBuffer> {
  return readFileSync(new URL(`../kernels/${file}.wasm`, import.meta.url));
}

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
  for (const [variable, value] of Object.entries(variables)) (exports[variable] as WebAssembly.Global).value = value;
  return exports as Exports;
}

export function growTo(memory: WebAssembly.Memory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
