// Hierarchical softmax: the inner nodes above a word are its targets. src/train/engine/huffman.ts describes the tree's table.

import { lossTable, outputCount } from "./settings";
import { outputRow, touch } from "./tables";
import { setTarget, targetAt } from "./targets";

const NO_PARENT: u32 = u32.MAX_VALUE;
/** Nodes this near the root stay in the cache. */
const TOP_NODES: u32 = 256;

/** Skip-gram predicts one word several times in a row, and a step leaves the list as it is. */
let listedWord: u32 = u32.MAX_VALUE;
let listedCount: u32 = 0;

function linkOf(entry: u32): u32 {
  return load<u32>(lossTable + (entry << 2));
}

export function touchPath(word: u32): void {
  for (
    let link = linkOf(word);
    link !== NO_PARENT && link >> 1 >= TOP_NODES;
    link = linkOf(outputCount + (link >> 1))
  ) {
    touch(outputRow(link >> 1));
  }
}

/** Makes the path of `word` the list of targets, and returns its length. */
export function listPath(word: u32): u32 {
  if (word === listedWord) return listedCount;
  let count: u32 = 0;
  for (let link = linkOf(word); link !== NO_PARENT; link = linkOf(outputCount + (link >> 1))) {
    setTarget(targetAt(count++), outputRow(link >> 1), f32(link & 1), 1);
  }
  listedWord = word;
  listedCount = count;
  return count;
}
