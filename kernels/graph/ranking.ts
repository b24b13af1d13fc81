// Exact ranks without comparing all pairs. Points are kept in a ball tree in which each ball is centred on its
// point of least weight. A ball is skipped when even its near side, at its least weight, is too remote.
import { isMarked, listEnd, listStart, markList } from "./lists";
import { distanceRank, dot, mix, pointOf, squaredDistance, weightOf } from "./points";
import { balls, nodeCount, pairs, positives, queries, scored, scratch } from "./settings";

/** The ball at position i covers positions i to `end`. Its two halves start at i + 1 and at that half's end. */
@unmanaged
class Ball {
  /** Of the other points of the ball. */
  radius: f64;
  leastWeight: f64;
  node: u32;
  end: u32;
}

/** Covers the rounding of the distances that the bound is made from. */
const SLACK: f64 = 1 + 1e-9;

export let rankSum: f64 = 0;
export let precisionSum: f64 = 0;
export let pointsVisited: f64 = 0;

function ballAt(position: u32): Ball {
  return changetype<Ball>(balls + position * 24);
}

function pointAt(position: u32): usize {
  return pointOf(ballAt(position).node);
}

function swapNodes(a: u32, b: u32): void {
  const node = ballAt(a).node;
  ballAt(a).node = ballAt(b).node;
  ballAt(b).node = node;
}

function farthestFrom(point: usize, first: u32, end: u32): usize {
  let farthest = point;
  let most: f64 = -1;
  for (let position = first; position < end; position++) {
    const apart = squaredDistance(point, pointAt(position));
    if (apart > most) farthest = pointAt(position);
    most = max(most, apart);
  }
  return farthest;
}

/** Parts the points at their mean along the line from `pole` to the point farthest from it. */
function split(first: u32, end: u32, pole: usize): u32 {
  mix(scratch, 0, farthestFrom(pole, first, end), 1);
  mix(scratch, 1, pole, -1);
  const origin = dot(scratch, pole);
  let mean: f64 = 0;
  for (let position = first; position < end; position++) mean += dot(scratch, pointAt(position)) - origin;
  mean /= f64(end - first);
  let middle = first;
  for (let position = first; position < end; position++) {
    if (dot(scratch, pointAt(position)) - origin < mean) swapNodes(position, middle++);
  }
  // A lopsided tree would take quadratic time to build.
  const least = (end - first + 63) >> 6;
  return max(first + least, min(middle, end - least));
}

function buildBall(first: u32, end: u32): void {
  if (first >= end) return;
  for (let position = first + 1; position < end; position++) {
    if (weightOf(pointAt(position)) < weightOf(pointAt(first))) swapNodes(first, position);
  }
  const ball = ballAt(first);
  const pole = farthestFrom(pointAt(first), first + 1, end);
  ball.end = end;
  ball.radius = sqrt(squaredDistance(pointAt(first), pole)) * SLACK;
  ball.leastWeight = Infinity;
  if (first + 1 === end) return;
  for (let position = first + 1; position < end; position++) {
    ball.leastWeight = min(ball.leastWeight, weightOf(pointAt(position)) / SLACK);
  }
  const middle = split(first + 1, end, pole);
  buildBall(first + 1, middle);
  buildBall(middle, end);
}

export function buildBalls(): void {
  for (let node: u32 = 0; node < nodeCount; node++) ballAt(node).node = node;
  buildBall(0, nodeCount);
}

// While a node is ranked, `pairs` holds an entry for each scored positive, the nearest first: its distanceRank, and
// how many negatives come before it but not before the previous one.
function entryAt(index: u32): usize {
  return pairs + (index << 4);
}

/** Shell sort: lists are short, and only a hub's is not. */
function sortEntries(count: u32): void {
  for (let gap = count / 3 + 1; gap > 0; gap = gap === 1 ? 0 : gap / 3 + 1) {
    for (let index = gap; index < count; index++) {
      const value = load<f64>(entryAt(index));
      let at = index;
      for (; at >= gap && load<f64>(entryAt(at - gap)) > value; at -= gap)
        store<f64>(entryAt(at), load<f64>(entryAt(at - gap)));
      store<f64>(entryAt(at), value);
    }
  }
}

/** Counts a negative against the first positive that is no nearer: ties count against the embedding. */
function countNegative(value: f64, count: u32): void {
  let low: u32 = 0;
  for (let size = count; size > 1; size -= size >> 1) {
    low += select<u32>(size >> 1, 0, load<f64>(entryAt(low + (size >> 1) - 1)) < value);
  }
  store<f64>(entryAt(low), load<f64>(entryAt(low), 8) + 1, 8);
}

function rankNode(node: u32): void {
  const query = pointOf(node);
  let count: u32 = 0;
  for (let at = listStart(scored, node), end = listEnd(scored, node); at < end; at += 4) {
    store<f64>(entryAt(count), distanceRank(query, pointOf(load<u32>(at))));
    store<f64>(entryAt(count++), 0, 8);
  }
  sortEntries(count);
  const limit = load<f64>(entryAt(count - 1));

  markList(positives, node, true);
  let visited: u32 = 0;
  for (let position: u32 = 0; position < nodeCount; visited++) {
    const ball = ballAt(position);
    const point = pointOf(ball.node);
    const apart = inline.always(squaredDistance(query, point));
    const value = apart * weightOf(point);
    if (value <= limit && !isMarked(ball.node)) countNegative(value, count);
    const gap = sqrt(apart) / SLACK - ball.radius;
    position = gap > 0 && gap * gap * ball.leastWeight > limit ? ball.end : position + 1;
  }
  markList(positives, node, false);

  let negatives: f64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    negatives += load<f64>(entryAt(index), 8);
    rankSum += 1 + negatives;
    precisionSum += f64(index + 1) / (f64(index + 1) + negatives) / f64(count);
  }
  pointsVisited += f64(visited);
}

/** Adds the ranks and the average precision of some queries to the sums. Each must have a scored positive. */
export function rankQueries(first: u32, end: u32): void {
  for (let index = first; index < end; index++) rankNode(load<u32>(queries + (index << 2)));
}
