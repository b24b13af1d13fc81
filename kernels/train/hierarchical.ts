// Hierarchical softmax: the inner nodes above a word are its targets. src/train/engine/huffman.ts describes the tree's table.

import { lossTable, wordCount } from "./settings";
import { outputRow, touch } from "./tables";
import { setTarget, targetAt } from "./targets";

const NO_PARENT: u32 = u32.MAX_VALUE;
/** Nodes this near the root stay in the cache. */
const TOP_NODES: u32 = 256;

function linkOf(entry: u32): u32 {
  return load<u32>(lossTable + (entry << 2));
}

export function touchPath(word: u32): void {
  for (let link = linkOf(word); link !== NO_PARENT && link >> 1 >= TOP_NODES; link = linkOf(wordCount + (link >> 1))) {
    touch(outputRow(link >> 1));
  }
}

/** Makes the path of `word` the list of targets, and returns its length. */
export function listPath(word: u32): u32 {
  let count: u32 = 0;
  for (let link = linkOf(word); link !== NO_PARENT; link = linkOf(wordCount + (link >> 1))) {
    setTarget(targetAt(count++), outputRow(link >> 1), f32(link & 1), 1);
  }
  return count;
}
