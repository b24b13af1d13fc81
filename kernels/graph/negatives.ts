// Uniform negatives are soon all far away, and teach nothing. So each node remembers its rivals, the nearest
// negatives that it has met, and at each step tries a few likely candidates against them.
import { randomBelow, randomBits } from "../random";
import { isMarked, NO_NODE, parentOf, randomMember, setMark } from "./lists";
import { pointOf, remoteness } from "./points";
import { candidateCount, links, nodeCount, pairs, positives, rivalCount, rivals, uniformCount } from "./settings";

/** A node that takes part in a query's step. */
@unmanaged
export class Pair {
  remoteness: f64;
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
  pairAt(index).remoteness = value;
}

function rivalSlot(node: u32, index: u32): usize {
  return rivals + ((node * rivalCount + index) << 2);
}

function randomRival(node: u32): u32 {
  const rival = load<u32>(rivalSlot(node, randomBelow(rivalCount)));
  return rival === NO_NODE ? node : rival;
}

function parentOrSelf(node: u32): u32 {
  const parent = parentOf(node);
  return parent === NO_NODE ? node : parent;
}

/** A node that is likely to lie near `node`: a relative, or one that rivals a relative or a rival. */
function drawCandidate(node: u32): u32 {
  const kind = u32(randomBits() >> 60);
  if (kind < 3) return randomRival(parentOrSelf(node));
  if (kind < 5) return randomRival(randomRival(node));
  if (kind < 7) return randomRival(randomMember(links, parentOrSelf(node)));
  if (kind < 8) return parentOrSelf(randomRival(node));
  if (kind < 9) return randomMember(links, randomRival(node));
  if (kind < 10) return randomMember(links, node);
  if (kind < 12) return randomMember(links, parentOrSelf(node));
  if (kind < 14) return randomMember(links, randomMember(positives, node));
  if (kind < 15) return randomMember(links, randomMember(links, randomMember(positives, node)));
  return randomBelow(nodeCount);
}

function farthestPair(count: u32): u32 {
  let farthest: u32 = 0;
  for (let index: u32 = 1; index < count; index++) {
    farthest = select<u32>(index, farthest, pairAt(index).remoteness > pairAt(farthest).remoteness);
  }
  return farthest;
}

function listRivals(node: u32): u32 {
  const query = pointOf(node);
  let count: u32 = 0;
  for (; count < rivalCount; count++) {
    const rival = load<u32>(rivalSlot(node, count));
    if (rival === NO_NODE) break;
    setMark(rival, true);
    setPair(count, rival, inline.always(remoteness(query, pointOf(rival))));
  }
  let farthest = farthestPair(count);
  for (let tried: u32 = 0; tried < candidateCount; tried++) {
    const candidate = drawCandidate(node);
    if (isMarked(candidate)) continue;
    const value = inline.always(remoteness(query, pointOf(candidate)));
    if (count < rivalCount) farthest = count++;
    else if (value < pairAt(farthest).remoteness) setMark(pairAt(farthest).node, false);
    else continue;
    setMark(candidate, true);
    setPair(farthest, candidate, value);
    store<u32>(rivalSlot(node, farthest), candidate);
    farthest = farthestPair(count);
  }
  for (let index: u32 = 0; index < count; index++) setMark(pairAt(index).node, false);
  return count;
}

/** Lists the negatives of `node`, whose positives must be marked, and returns how many there are. */
export function listNegatives(node: u32): u32 {
  let count = rivalCount > 0 ? listRivals(node) : 0;
  // A draw that hits a positive is not repeated, so a graph without negatives cannot hang.
  for (let tried: u32 = 0; tried < uniformCount; tried++) {
    const drawn = randomBelow(nodeCount);
    if (!isMarked(drawn)) setPair(count++, drawn, inline.always(remoteness(pointOf(node), pointOf(drawn))));
  }
  return count;
}
