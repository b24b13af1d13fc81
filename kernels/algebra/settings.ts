// Set by the caller before a search. src/search/nearest.ts describes each.

export let dim: u32 = 0;
/** Rows are padded with zeros to a multiple of 16 numbers. */
export let unitBytes: usize = 0;
export let queryCount: u32 = 0;
export let top: u32 = 0;

export let unitQueries: usize = 0;
export let packedQueries: usize = 0;
export let unitRows: usize = 0;
export let packedRows: usize = 0;
export let thresholds: usize = 0;
export let heaps: usize = 0;
