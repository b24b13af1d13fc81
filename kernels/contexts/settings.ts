// Set by the caller before a job.

/** For each word id, the address of its weighted vector, or 0. */
export let vectorOf: usize = 0;
export let sums: usize = 0;
export let windowBytes: usize = 0;
export let sideBytes: usize = 0;
export let documentBytes: usize = 0;
/** This thread's own: the passage's sum, and the vectors that are about to be added, with their weights. */
export let passageSum: usize = 0;
export let listed: usize = 0;
