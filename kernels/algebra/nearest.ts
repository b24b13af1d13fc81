// For many queries at once, the `top` rows by cosine - penalty[row]. Unit vectors are rounded to int16, whose
// products are twice as fast as float32's. A pair is scored in float32 unless its estimate, with the most that
// rounding can have cost, is below the query's last kept score. So the result is exact.
import { dot, toUnit } from "./rows";
import {
  dim,
  heaps,
  packedQueries,
  packedRows,
  queryCount,
  thresholds,
  top,
  unitBytes,
  unitQueries,
  unitRows,
} from "./settings";

const ONE: f32 = 16384;
/** Rows that are packed at a time. They stay in the first-level cache while all queries pass by. */
const BATCH: u32 = 32;

/** An entry orders as its score does, and among equal scores the first row is the highest. */
function entryOf(score: f32, row: u32): i64 {
  return (i64(orderedBits(reinterpret<i32>(score + 0))) << 32) | i64(u64(~row));
}

/** Its own inverse. */
function orderedBits(bits: i32): i32 {
  return bits ^ ((bits >> 31) & 0x7fffffff);
}

function scoreOf(entry: i64): f32 {
  return reinterpret<f32>(orderedBits(i32(entry >> 32)));
}

/** Puts `entry` in place of the lowest of a heap. */
function replaceLowest(heap: usize, size: u32, entry: i64): void {
  let at: u32 = 0;
  for (let child: u32 = 1; child < size; child = 2 * at + 1) {
    child += u32(child + 1 < size && load<i64>(heap + child * 8, 8) < load<i64>(heap + child * 8));
    const lower = load<i64>(heap + child * 8);
    if (lower >= entry) break;
    store<i64>(heap + at * 8, lower);
    at = child;
  }
  store<i64>(heap + at * 8, entry);
}

/** Rounds a unit row into its lane of a panel, which holds two coordinates of each of `lanes` rows in turn. */
function pack(unit: usize, lane: usize, lanes: u32): void {
  const step: usize = lanes * 4;
  const one = f32x4.splat(ONE);
  // Adding 1.5·2^23 rounds to a whole number, which then stands in the low bits.
  const rounder = f32x4.splat(12582912);
  for (let at = unit, end = unit + dim * 4; at < end; at += 16, lane += 2 * step) {
    const whole = f32x4.add(f32x4.mul(v128.load(at), one), rounder);
    const pairs = i16x8.shuffle(whole, whole, 0, 2, 4, 6, 0, 2, 4, 6);
    v128.store32_lane(lane, pairs, 0);
    v128.store32_lane(lane + step, pairs, 1);
  }
}

function packedBytes(): usize {
  return unitBytes >> 1;
}

export function startSearch(queries: usize): void {
  const worst = entryOf(-7, u32.MAX_VALUE);
  for (let query: u32 = 0; query < queryCount; query++) {
    const unit = unitQueries + query * unitBytes;
    toUnit(queries + query * dim * 4, unit);
    pack(unit, packedQueries + (query & ~3) * packedBytes() + (query & 3) * 4, 4);
    store<i32>(thresholds + query * 4, i32.MIN_VALUE);
    for (let place: u32 = 0; place < top; place++) store<i64>(heaps + (query * top + place) * 8, worst);
  }
  for (let query = queryCount; query & 3; query++) store<i32>(thresholds + query * 4, i32.MAX_VALUE);
}

// The panel of 8 rows that is being scored.
let panelUnits: usize = 0;
let panelPenalties: usize = 0;
let panelFirst: u32 = 0;
let panelMask: u32 = 0;

function rescore(query: u32, passed: u32): void {
  const heap = heaps + query * top * 8;
  for (let left = passed & panelMask; left; left &= left - 1) {
    const lane = ctz(left);
    const cosine = dot(unitQueries + query * unitBytes, panelUnits + lane * unitBytes);
    const entry = entryOf(cosine - load<f32>(panelPenalties + lane * 4), panelFirst + lane);
    if (entry > load<i64>(heap)) replaceLowest(heap, top, entry);
  }
  // Each side is off by at most half a step in each coordinate.
  const error = (sqrt(f32(dim)) + 2) / ONE + f32(dim) / (ONE * ONE);
  store<i32>(thresholds + query * 4, i32((scoreOf(load<i64>(heap)) - error) * ONE * ONE));
}

function passing(low: v128, high: v128, query: u32): u32 {
  const threshold = v128.load32_splat(thresholds + query * 4);
  return i16x8.bitmask(i16x8.narrow_i32x4_s(i32x4.gt_s(low, threshold), i32x4.gt_s(high, threshold)));
}

function startOf(penalties: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.mul(penalties, f32x4.splat(-ONE * ONE)));
}

/** Estimates 4 queries against 8 rows. Returns a bit for each pair that may beat its query's threshold. */
function estimateTile(queries: usize, rows: usize, query: u32): u32 {
  let low0 = startOf(v128.load(panelPenalties));
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = startOf(v128.load(panelPenalties, 16));
  let high1 = high0;
  let high2 = high0;
  let high3 = high0;
  const end = queries + (((dim + 1) >> 1) << 4);
  do {
    const low = v128.load(rows);
    const high = v128.load(rows, 16);
    let pair = v128.load32_splat(queries);
    low0 = i32x4.add(low0, i32x4.dot_i16x8_s(pair, low));
    high0 = i32x4.add(high0, i32x4.dot_i16x8_s(pair, high));
    pair = v128.load32_splat(queries, 4);
    low1 = i32x4.add(low1, i32x4.dot_i16x8_s(pair, low));
    high1 = i32x4.add(high1, i32x4.dot_i16x8_s(pair, high));
    pair = v128.load32_splat(queries, 8);
    low2 = i32x4.add(low2, i32x4.dot_i16x8_s(pair, low));
    high2 = i32x4.add(high2, i32x4.dot_i16x8_s(pair, high));
    pair = v128.load32_splat(queries, 12);
    low3 = i32x4.add(low3, i32x4.dot_i16x8_s(pair, low));
    high3 = i32x4.add(high3, i32x4.dot_i16x8_s(pair, high));
    queries += 16;
    rows += 32;
  } while (queries < end);
  return (
    inline.always(passing(low0, high0, query)) |
    (inline.always(passing(low1, high1, query + 1)) << 8) |
    (inline.always(passing(low2, high2, query + 2)) << 16) |
    (inline.always(passing(low3, high3, query + 3)) << 24)
  );
}

/** Offers `count` rows, numbered from `first`, to every query. Penalties lie between -4 and 4. */
export function searchRows(rows: usize, count: u32, first: u32, penalties: usize): void {
  for (let start: u32 = 0; start < count; start += BATCH) {
    const size = min(BATCH, count - start);
    for (let row: u32 = 0; row < size; row++) {
      toUnit(rows + (start + row) * dim * 4, unitRows + row * unitBytes);
      pack(unitRows + row * unitBytes, packedRows + (row & ~7) * packedBytes() + (row & 7) * 4, 8);
    }
    for (let query: u32 = 0; query < queryCount; query += 4) {
      for (let row: u32 = 0; row < size; row += 8) {
        panelPenalties = penalties + (start + row) * 4;
        let passed = estimateTile(packedQueries + query * packedBytes(), packedRows + row * packedBytes(), query);
        if (!passed) continue;
        panelUnits = unitRows + row * unitBytes;
        panelFirst = first + start + row;
        panelMask = (1 << min<u32>(8, size - row)) - 1;
        for (let next = query; passed; passed >>= 8, next++) if (passed & 255) rescore(next, passed);
      }
    }
  }
}

/** Writes each query's rows and their scores, the best first. */
export function finishSearch(rows: usize, scores: usize): void {
  for (let query: u32 = 0; query < queryCount; query++) {
    const heap = heaps + query * top * 8;
    for (let size = top; size > 0; size--) {
      const lowest = load<i64>(heap);
      store<u32>(rows + (query * top + size - 1) * 4, ~u32(lowest));
      store<f32>(scores + (query * top + size - 1) * 4, scoreOf(lowest));
      replaceLowest(heap, size - 1, load<i64>(heap + (size - 1) * 8));
    }
  }
}
