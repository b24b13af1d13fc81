// Hierarchical softmax: the inner nodes above a word are its targets. src/train/engine/huffman.ts describes the tree's table.

import { lossTable, outputCount, pathCache, residentCount } from "./settings";
import { outputRow, touch } from "./tables";
import { endTargets, setTargets, targetAt } from "./targets";

const NO_PARENT: u32 = u32.MAX_VALUE;
/** So many nodes near the root stay in the processor's cache. */
const CACHED_NODES: u32 = 256;
/** So many nodes are on most paths, so the labels of one step share an entry for each. */
const SHARED_NODES: u32 = 8;

// A path is a word's way up to the root, laid out to be copied into the list of targets. Skip-gram needs it several times
// in a row, so each thread keeps some. These are the places of its fields.
/** The word's number plus one. */
const KEY: usize = 0;
const LENGTH: usize = 4;
/** How many of its nodes come before the shared ones, and before the cached ones. */
const OWN_LENGTH: usize = 8;
const UNCACHED_LENGTH: usize = 12;
// A number for each shared node, twice, and then two arrays with room for 80 nodes.
const SHARED_POSITIVES: usize = 16;
const SHARED_SAMPLES: usize = 48;
const ROWS: usize = 80;
const BRANCHES: usize = 400;
const PATH_BYTES: usize = 720;
const CACHED_PATHS: u32 = 256;

/** They follow the cached paths. */
function sharedRows(): usize {
  return pathCache + CACHED_PATHS * PATH_BYTES;
}

function linkOf(entry: u32): u32 {
  return load<u32>(lossTable + (entry << 2));
}

function tracePath(word: u32, path: usize): void {
  for (let shared = path + SHARED_POSITIVES; shared < path + ROWS; shared += 16) v128.store(shared, f32x4.splat(0));
  let length: u32 = 0;
  let ownLength: u32 = 0;
  let uncachedLength: u32 = 0;
  for (let link = linkOf(word); link !== NO_PARENT; link = linkOf(outputCount + (link >> 1)), length++) {
    const node = link >> 1;
    store<usize>(path + (length << 2), inline.always(outputRow(node)), ROWS);
    store<f32>(path + (length << 2), f32(link & 1), BRANCHES);
    uncachedLength += u32(node >= CACHED_NODES);
    if (node >= SHARED_NODES) ownLength++;
    else {
      store<f32>(path + (node << 2), f32(link & 1), SHARED_POSITIVES);
      store<f32>(path + (node << 2), 1, SHARED_SAMPLES);
    }
  }
  // The address of a borrowed row does not last. The first node of a path is its rarest.
  store<u32>(path, linkOf(word) >> 1 < residentCount ? word + 1 : 0, KEY);
  store<u32>(path, length, LENGTH);
  store<u32>(path, ownLength, OWN_LENGTH);
  store<u32>(path, uncachedLength, UNCACHED_LENGTH);
}

function pathOf(word: u32): usize {
  const path = pathCache + (word & (CACHED_PATHS - 1)) * PATH_BYTES;
  if (load<u32>(path, KEY) !== word + 1) tracePath(word, path);
  return path;
}

export function touchPath(word: u32): void {
  const path = pathOf(word);
  for (let i: u32 = 0; i < load<u32>(path, UNCACHED_LENGTH); i++) touch(load<usize>(path + (i << 2), ROWS));
}

/** Lists the first `length` nodes of a path from `target` on, and returns their end. */
function listNodes(path: usize, length: u32, target: usize): usize {
  const end = target + (length << 2);
  for (let at = path; target < end; at += 16, target += 16)
    setTargets(target, v128.load(at, ROWS), v128.load(at, BRANCHES), f32x4.splat(1));
  return end;
}

/** Finds the rows of the shared nodes. A tiny tree has fewer, and the root stands in for the rest. */
export function startPaths(): void {
  for (let node: u32 = 0; node < SHARED_NODES; node++)
    store<usize>(sharedRows() + (node << 2), outputRow(node < outputCount ? node : 0));
}

/** Makes the paths of some labels the list of targets, and returns its length. */
export function listPaths(labels: usize, count: u32): u32 {
  if (count === 1) {
    const path = inline.always(pathOf(load<u32>(labels)));
    return endTargets(inline.always(listNodes(path, load<u32>(path, LENGTH), targetAt(0))));
  }
  let positives0 = f32x4.splat(0);
  let positives1 = positives0;
  let samples0 = positives0;
  let samples1 = positives0;
  let end = targetAt(SHARED_NODES);
  for (let label = labels; label < labels + (count << 2); label += 4) {
    const path = inline.always(pathOf(load<u32>(label)));
    positives0 = f32x4.add(positives0, v128.load(path, SHARED_POSITIVES));
    positives1 = f32x4.add(positives1, v128.load(path, SHARED_POSITIVES + 16));
    samples0 = f32x4.add(samples0, v128.load(path, SHARED_SAMPLES));
    samples1 = f32x4.add(samples1, v128.load(path, SHARED_SAMPLES + 16));
    end = inline.always(listNodes(path, load<u32>(path, OWN_LENGTH), end));
  }
  setTargets(targetAt(0), v128.load(sharedRows()), positives0, samples0);
  setTargets(targetAt(4), v128.load(sharedRows(), 16), positives1, samples1);
  return endTargets(end);
}
