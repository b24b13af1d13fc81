// Set by the caller before a job. src/graph/kernel.ts describes each.

export let hyperbolic: bool = false;
/** Tables of rows have one more, the last, for the origin. */
export let nodeCount: u32 = 0;
/** A row is the coordinates, padded to this many bytes (a multiple of 16), and then two more numbers. */
export let coordinateBytes: usize = 0;
export let points: usize = 0;
export let positives: usize = 0;
export let links: usize = 0;
export let parents: usize = 0;
export let frozen: usize = 0;
export let queries: usize = 0;

// Training.
export let hardNegativeCount: u32 = 0;
export let candidateCount: u32 = 0;
export let uniformCount: u32 = 0;
export let sharpness: u32 = 0;
export let anchored: bool = false;
export let urgent: bool = false;
export let hardNegatives: usize = 0;
export let spacings: usize = 0;
export let moments: usize = 0;
export let gradientTables: usize = 0;
export let gradientTableCount: u32 = 0;

// Ranking.
export let scored: usize = 0;
export let balls: usize = 0;

// Each thread's own.
export let gradients: usize = 0;
export let marks: usize = 0;
export let pairs: usize = 0;
export let scratch: usize = 0;
