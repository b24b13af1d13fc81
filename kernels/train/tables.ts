// Threads share the tables without locks. But a row that two cores write in turn travels between their caches at
// each write, which costs more than the arithmetic. So each thread works on its own copy of the first `hotCount`
// rows, the most used ones, and adds its changes to the shared rows now and then.
import {
  hotCount,
  hotInputs,
  hotOutputs,
  inputTable,
  inputUpdates,
  outputTable,
  outputUpdates,
  residentCount,
  rowBytes,
  rowLocks,
  threads,
} from "./settings";

/** The most that the rates of a row's unexchanged decisions may add up to, over all threads. */
const UNSEEN_BUDGET: f32 = 2;

/** Lends a row that lies outside this memory, and returns its address. See src/train/engine/row-cache.ts. */
declare function borrowRow(isOutput: bool, row: u32): usize;

export function inputRow(row: u32): usize {
  if (row >= residentCount) return borrowRow(false, row);
  return select<usize>(hotInputs, inputTable, row < hotCount) + row * rowBytes;
}

export function outputRow(row: u32): usize {
  if (row >= residentCount) return borrowRow(true, row);
  return select<usize>(hotOutputs, outputTable, row < hotCount) + row * rowBytes;
}

const SINK = memory.data(4);

/** WebAssembly has no prefetch. Loading from many rows in one burst at least makes their cache misses overlap. */
export function touch(row: usize): void {
  const last = row + rowBytes - 4;
  let bits = load<u32>(last);
  for (let at = row; at < last; at += 64) bits |= load<u32>(at);
  // Without a use, the loads would be optimised away.
  if (bits === 0x7fc0dead) store<u32>(SINK, bits);
}

/**
 * shared += share·(copy - copy as it last was); then the copy starts again from the shared row. A lost write would
 * drop many steps at once here, so this takes the row's lock.
 */
function exchangeRow(shared: usize, copy: usize, share: f32, lock: usize): void {
  while (atomic.cmpxchg<u32>(lock, 0, 1) !== 0) while (atomic.load<u32>(lock) !== 0);
  const before = copy + hotCount * rowBytes;
  for (let at: usize = 0, end = rowBytes; at < end; at += 16) {
    const change = f32x4.sub(v128.load(copy + at), v128.load(before + at));
    const merged = f32x4.add(v128.load(shared + at), f32x4.mul(f32x4.splat(share), change));
    v128.store(shared + at, merged);
    v128.store(copy + at, merged);
    v128.store(before + at, merged);
  }
  atomic.store<u32>(lock, 0);
}

/**
 * Threads that all correct the same error overshoot together. So a row is exchanged before it uses up its budget.
 * Where one span alone does, changes are scaled down, at most to their mean. `updates` holds the decisions that a
 * span makes with each row, and falls from row to row.
 */
function exchangeTable(table: usize, copies: usize, updates: usize, spans: f32, rate: f32): void {
  for (let row: u32 = 0; row < hotCount; row++) {
    const used = (load<f32>(updates + (row << 2)) * rate * f32(threads)) / UNSEEN_BUDGET;
    if (used * spans < 0.5) return;
    exchangeRow(
      table + row * rowBytes,
      copies + row * rowBytes,
      f32(1) / min<f32>(f32(threads), max<f32>(1, used)),
      rowLocks + (row << 2),
    );
  }
}

/** Exchanges the hot rows that cannot wait twice as long as `spans`. Infinity exchanges all. */
export function exchangeHotRows(spans: f32, rate: f32): void {
  exchangeTable(inputTable, hotInputs, inputUpdates, spans, rate);
  exchangeTable(outputTable, hotOutputs, outputUpdates, spans, rate);
}
