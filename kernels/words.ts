// A hash table that numbers and counts words, given as UTF-8 bytes.
// Memory: the caller's buffers, then the entries end to end in order of id, then the slots.

/** An entry's bytes follow it, padded with zeros to a multiple of 8. */
@unmanaged
class Entry {
  count: f64;
  id: u32;
  length: u32;
}

const ENTRY_HEAD: usize = 16;
const FIRST_CAPACITY: usize = 1 << 21;
const LAST_CAPACITY: usize = 1 << 31;
/** Marks the end of a sentence among ids. Words are numbered from 1. */
const SENTENCE_END: u32 = 0;

let entries: usize = 0;
export let entriesEnd: usize = 0;
export let wordCount: u32 = 0;
/** Of the last text that was encoded. */
export let lineCount: u32 = 0;
let slots: usize = 0;
let slotMask: u32 = 0;

/** Empties the table, and places it at `start`. */
export function clear(start: usize): void {
  entries = entriesEnd = start;
  wordCount = 0;
  placeSlots(FIRST_CAPACITY);
}

function entryBytes(length: u32): usize {
  return ENTRY_HEAD + ((length + 7) & ~7);
}

/** An entry takes 24 bytes or more, so a slot for each 16 bytes keeps the table under two thirds full. */
function placeSlots(capacity: usize): void {
  slots = entries + capacity;
  slotMask = u32(capacity >> 4) - 1;
  const missingPages = i32((slots + (capacity >> 2)) >> 16) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages) < 0) unreachable();
  memory.fill(slots, 0, capacity >> 2);
  for (let at = entries; at < entriesEnd; at += entryBytes(changetype<Entry>(at).length)) {
    store<usize>(findSlot(at + ENTRY_HEAD, changetype<Entry>(at).length), at);
  }
}

/** The last 1 to 8 bytes of a word, without what follows them. */
function lastGroup(word: usize, length: u32): u64 {
  return load<u64>(word + ((length - 1) & ~7)) & (u64(-1) >> (u64(0 - length) << 3));
}

/** The slot that holds the word, or the empty one where it belongs. */
function findSlot(word: usize, length: u32): usize {
  const lastAt = (length - 1) & ~7;
  const last = inline.always(lastGroup(word, length));
  let hash = last * 0x9e3779b97f4a7c15;
  for (let at: u32 = 0; at < lastAt; at += 8) hash = (rotl(hash, 29) ^ load<u64>(word + at)) * 0x9e3779b97f4a7c15;
  hash = (hash ^ (hash >> 32)) * 0xbf58476d1ce4e5b9;
  let index = u32(hash >> 32);
  while (true) {
    const slot = slots + ((index++ & slotMask) << 2);
    const entry = load<usize>(slot);
    if (!entry) return slot;
    if (changetype<Entry>(entry).length !== length || load<u64>(entry + lastAt, ENTRY_HEAD) !== last) continue;
    let at: u32 = 0;
    while (at < lastAt && load<u64>(entry + at, ENTRY_HEAD) === load<u64>(word + at)) at += 8;
    if (at === lastAt) return slot;
  }
}

function insert(word: usize, length: u32): Entry {
  const size = entryBytes(length);
  while (entriesEnd + size > slots) {
    if (slots - entries === LAST_CAPACITY) unreachable();
    placeSlots((slots - entries) << 1);
  }
  const entry = changetype<Entry>(entriesEnd);
  entry.count = 0;
  entry.id = ++wordCount;
  entry.length = length;
  store<u64>(entriesEnd + size - 8, 0);
  memory.copy(entriesEnd + ENTRY_HEAD, word, length);
  store<usize>(findSlot(word, length), entriesEnd);
  entriesEnd += size;
  return entry;
}

function add(word: usize, length: u32, count: f64): u32 {
  const found = load<usize>(inline.always(findSlot(word, length)));
  const entry = found ? changetype<Entry>(found) : insert(word, length);
  entry.count += count;
  return entry.id;
}

/** One bit for each of 16 bytes, set at separators. 0xFE and 0xFF, which UTF-8 never uses, always separate. */
function separators(at: usize, splitAtSpaces: bool): u32 {
  const bytes = v128.load(at);
  const marks = i8x16.ge_u(bytes, i8x16.splat(-2));
  if (!splitAtSpaces) return i8x16.bitmask(marks);
  const tabToReturn = i8x16.le_u(i8x16.sub(bytes, i8x16.splat(9)), i8x16.splat(4));
  return i8x16.bitmask(v128.or(v128.or(marks, tabToReturn), i8x16.eq(bytes, i8x16.splat(32))));
}

/**
 * Counts the words of a text and writes their ids, with sentence ends. For each line that ends, `lineEnds` gets how
 * many ids there are so far. Returns how many ids it wrote.
 */
export function encode(text: usize, length: usize, splitAtSpaces: bool, ids: usize, lineEnds: usize): u32 {
  lineCount = 0;
  const end = text + length;
  store<u8>(end, 0xff);
  let out = ids;
  let word = text;
  for (let group = text; word <= end; group += 16) {
    for (let found = inline.always(separators(group, splitAtSpaces)); found && word <= end; found &= found - 1) {
      const separator = group + ctz(found);
      if (separator > word) {
        store<u32>(out, inline.always(add(word, u32(separator - word), 1)));
        out += 4;
      }
      const byte = load<u8>(separator);
      if (byte === 10 || byte === 13 || byte === 0xfe) {
        if (out === ids || load<u32>(out - 4) !== SENTENCE_END) {
          store<u32>(out, SENTENCE_END);
          out += 4;
        }
        store<u32>(lineEnds + (lineCount++ << 2), u32((out - ids) >> 2));
      }
      word = separator + 1;
    }
  }
  return u32((out - ids) >> 2);
}

/** Adds the entries of another table, and rewrites ids of that table as ids of this one. */
export function merge(other: usize, otherEnd: usize, ids: usize, idCount: u32, renumbering: usize): void {
  store<u32>(renumbering, SENTENCE_END);
  for (let at = other; at < otherEnd; at += entryBytes(changetype<Entry>(at).length)) {
    const entry = changetype<Entry>(at);
    store<u32>(renumbering + (entry.id << 2), add(at + ENTRY_HEAD, entry.length, entry.count));
  }
  for (let at = ids; at < ids + (idCount << 2); at += 4) store<u32>(at, load<u32>(renumbering + (load<u32>(at) << 2)));
}
