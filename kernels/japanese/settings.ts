// Set by the caller before a job.

/** The field of a feature that replaces the surface, or 0 for none. */
export let lemmaField: u32 = 0;
export let showsTags: bool = false;
export let lexiconCount: u32 = 0;
export let matrixWidth: u32 = 0;

// Shared by all threads.
export let lexicons: usize = 0;
export let matrix: usize = 0;
export let characters: usize = 0;
/** For each character class, the trie value of its unknown words. */
export let unknownWords: usize = 0;
export let wantedTags: usize = 0;

// Each thread's own.
/** For each byte of the text, the list of the nodes that end there. */
export let ends: usize = 0;
export let nodes: usize = 0;
export let output: usize = 0;
