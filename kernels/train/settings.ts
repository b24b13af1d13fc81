// Set by the caller before a job.

// For the step. src/train/engine/trainer.ts describes each.
export let hierarchical: bool = false;
export let sumsContext: bool = false;
export let steepness: f32 = 0;
export let leastStep: f32 = 0;
export let negatives: u32 = 0;
export let outputCount: u32 = 0;
export let rowBytes: usize = 0;
export let threads: u32 = 0;
export let hotCount: u32 = 0;
export let residentCount: u32 = 0;
export let poolSize: u32 = 0;
// Shared by all threads.
export let inputTable: usize = 0;
export let outputTable: usize = 0;
export let lossTable: usize = 0;
export let inputUpdates: usize = 0;
export let outputUpdates: usize = 0;
export let rowLocks: usize = 0;
// Each thread's own.
export let hotInputs: usize = 0;
export let hotOutputs: usize = 0;
export let hidden: usize = 0;
export let inputs: usize = 0;
export let targets: usize = 0;
export let negativePool: usize = 0;
export let pathCache: usize = 0;

// For word windows. src/train/words/word-trainer.ts describes each.
export let cbow: bool = false;
export let fixedWindow: bool = false;
export let window: u32 = 0;
export let windowRowMask: u32 = 0;
// Shared by all threads.
export let idTable: usize = 0;
export let partsTable: usize = 0;
// Each thread's own.
export let windowRows: usize = 0;
export let context: usize = 0;
