// Uniform negatives are soon all far away, and teach nothing. So each node remembers its hard negatives, the nearest
// negatives that it has met, and at each step tries a few likely candidates against them.
import { randomBelow, randomBits } from "../random";
import { isMarked, NO_NODE, parentOf, randomMember, setMark } from "./lists";
import { distanceRank, pointOf } from "./points";
import {
  candidateCount,
  hardNegativeCount,
  hardNegatives,
  links,
  nodeCount,
  pairs,
  positives,
  uniformCount,
} from "./settings";

/** A node that takes part in a query's step. */
@unmanaged
export class Pair {
  distanceRank: f64;
  /** First e^distance, then its share of the softmax. */
  power: f64;
  /** The derivatives of the distance: see `measure` in loss.ts. */
  pull: f64;
  push: f64;
  node: u32;
}

export const PAIR_BYTES: usize = 40;

export function pairAt(index: u32): Pair {
  return changetype<Pair>(pairs + index * PAIR_BYTES);
}

export function setPair(index: u32, node: u32, value: f64): void {
  pairAt(index).node = node;
  pairAt(index).distanceRank = value;
}

function hardNegativeSlot(node: u32, index: u32): usize {
  return hardNegatives + ((node * hardNegativeCount + index) << 2);
}

function randomHardNegative(node: u32): u32 {
  const negative = load<u32>(hardNegativeSlot(node, randomBelow(hardNegativeCount)));
  return negative === NO_NODE ? node : negative;
}

function parentOrSelf(node: u32): u32 {
  const parent = parentOf(node);
  return parent === NO_NODE ? node : parent;
}

/** A node that is likely to lie near `node`: a relative, or a hard negative of a relative or of a hard negative. */
function drawCandidate(node: u32): u32 {
  const kind = u32(randomBits() >> 60);
  if (kind < 3) return randomHardNegative(parentOrSelf(node));
  if (kind < 5) return randomHardNegative(randomHardNegative(node));
  if (kind < 7) return randomHardNegative(randomMember(links, parentOrSelf(node)));
  if (kind < 8) return parentOrSelf(randomHardNegative(node));
  if (kind < 9) return randomMember(links, randomHardNegative(node));
  if (kind < 10) return randomMember(links, node);
  if (kind < 12) return randomMember(links, parentOrSelf(node));
  if (kind < 14) return randomMember(links, randomMember(positives, node));
  if (kind < 15) return randomMember(links, randomMember(links, randomMember(positives, node)));
  return randomBelow(nodeCount);
}

function farthestPair(count: u32): u32 {
  let farthest: u32 = 0;
  for (let index: u32 = 1; index < count; index++) {
    farthest = select<u32>(index, farthest, pairAt(index).distanceRank > pairAt(farthest).distanceRank);
  }
  return farthest;
}

function listHardNegatives(node: u32): u32 {
  const query = pointOf(node);
  let count: u32 = 0;
  for (; count < hardNegativeCount; count++) {
    const negative = load<u32>(hardNegativeSlot(node, count));
    if (negative === NO_NODE) break;
    setMark(negative, true);
    setPair(count, negative, inline.always(distanceRank(query, pointOf(negative))));
  }
  let farthest = farthestPair(count);
  for (let tried: u32 = 0; tried < candidateCount; tried++) {
    const candidate = drawCandidate(node);
    if (isMarked(candidate)) continue;
    const value = inline.always(distanceRank(query, pointOf(candidate)));
    if (count < hardNegativeCount) farthest = count++;
    else if (value < pairAt(farthest).distanceRank) setMark(pairAt(farthest).node, false);
    else continue;
    setMark(candidate, true);
    setPair(farthest, candidate, value);
    store<u32>(hardNegativeSlot(node, farthest), candidate);
    farthest = farthestPair(count);
  }
  for (let index: u32 = 0; index < count; index++) setMark(pairAt(index).node, false);
  return count;
}

/** Lists the negatives of `node`, whose positives must be marked, and returns how many there are. */
export function listNegatives(node: u32): u32 {
  let count = hardNegativeCount > 0 ? listHardNegatives(node) : 0;
  // A draw that hits a positive is not repeated, so a graph without negatives cannot hang.
  for (let tried: u32 = 0; tried < uniformCount; tried++) {
    const drawn = randomBelow(nodeCount);
    if (!isMarked(drawn)) setPair(count++, drawn, inline.always(distanceRank(pointOf(node), pointOf(drawn))));
  }
  return count;
}
