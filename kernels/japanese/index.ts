// The cheapest path through the lattice of dictionary words and unknown words (Viterbi), by MeCab's rules.
// src/text/tokenizer/japanese/ describes the tables.
import {
  characters,
  ends,
  lemmaField,
  lexiconCount,
  lexicons,
  matrix,
  matrixWidth,
  nodes,
  output,
  showsTags,
  unknownWords,
  wantedTags,
} from "./settings";

export * from "./settings";

@unmanaged
class Lexicon {
  trie: usize;
  entries: usize;
  features: usize;
}

@unmanaged
class Entry {
  leftId: u16;
  rightId: u16;
  partId: u16;
  cost: i16;
  feature: u32;
}

@unmanaged
class Node {
  /** Of the cheapest path from the last settled node through this one. */
  cost: i32;
  rightId: u32;
  /** The next node that ends where this one does. */
  sibling: usize;
  previous: usize;
  start: usize;
  end: usize;
  feature: usize;
}

const LEXICON_BYTES: usize = 12;
const ENTRY_BYTES: usize = 16;
const NODE_BYTES: usize = 28;
/** A lattice that has not narrowed to one node by then is cut. No real sentence comes near. */
const MOST_NODES: usize = 20000;
const LONGEST_GROUP: u32 = 24;
const OUTPUT_BATCH: usize = 1 << 20;
const TOKEN_END: u8 = 0xff;
const SENTENCE_END: u8 = 0xfe;
const COMMA: u8 = 44;
const QUOTE: u8 = 34;
const STAR: u8 = 42;

let text: usize = 0;
let textEnd: usize = 0;
let lineEnd: usize = 0;
let position: usize = 0;
/** The farthest end of any node. */
let reach: usize = 0;
let nextNode: usize = 0;
let out: usize = 0;

function characterBytes(at: usize): usize {
  const lead = load<u8>(at);
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** 18 bits of classes, 8 of the main class, 4 of the longest unknown word, 1 for grouping, 1 for always guessing. */
function characterInfo(at: usize): u32 {
  const lead: u32 = load<u8>(at);
  const second: u32 = load<u8>(at, 1) & 0x3f;
  let code = lead;
  if (lead >= 0xf0) code = 0;
  else if (lead >= 0xe0) code = ((lead & 0xf) << 12) | (second << 6) | (load<u8>(at, 2) & 0x3f);
  else if (lead >= 0x80) code = ((lead & 0x1f) << 6) | second;
  return load<u32>(characters + (select<u32>(0, code, code === 0xffff) << 2));
}

function shareClass(a: u32, b: u32): bool {
  return (a & b & 0x3ffff) !== 0;
}

/** Passes up to `most` characters of which each shares a class with the one before. */
function skipKindred(at: usize, info: u32, most: u32): usize {
  for (; at < lineEnd && most > 0; most--) {
    const next = characterInfo(at);
    if (!shareClass(info, next)) break;
    info = next;
    at += characterBytes(at);
  }
  return at;
}

function endList(at: usize): usize {
  return ends + ((at - text) << 2);
}

/** Adds a node for each entry of a trie's value: the first entry's number, then 8 bits for how many. */
function addNodes(lexicon: Lexicon, value: u32, start: usize, end: usize): void {
  for (let index: u32 = 0; index < (value & 0xff); index++) {
    const entry = changetype<Entry>(lexicon.entries + ((value >> 8) + index) * ENTRY_BYTES);
    const costs = matrix + ((entry.leftId * matrixWidth) << 1);
    let least = i32.MAX_VALUE;
    let previous: usize = 0;
    for (let left = load<usize>(endList(position)); left; left = changetype<Node>(left).sibling) {
      const cost = changetype<Node>(left).cost + i32(load<i16>(costs + (changetype<Node>(left).rightId << 1)));
      previous = select<usize>(left, previous, cost < least);
      least = min(cost, least);
    }
    const node = changetype<Node>(nextNode);
    node.cost = least + i32(entry.cost);
    node.rightId = entry.rightId;
    node.previous = previous;
    node.start = start;
    node.end = end;
    node.feature = lexicon.features + entry.feature;
    nextNode += NODE_BYTES;
  }
}

/** Walks a double array: each unit is a base and a check, and a word's end is a unit with a negative base. */
function addKnownWords(lexicon: Lexicon, start: usize): void {
  const trie = lexicon.trie;
  let base = load<u32>(trie);
  for (let at = start; at < lineEnd; ) {
    const unit = trie + ((base + u32(load<u8>(at++)) + 1) << 3);
    if (load<u32>(unit, 4) !== base) return;
    base = load<u32>(unit);
    // Only a whole character can end a word, which spares two cache misses in three.
    if ((load<u8>(at) & 0xc0) === 0x80) continue;
    const ending = trie + (base << 3);
    if (load<u32>(ending, 4) === base && load<i32>(ending) < 0)
      addNodes(lexicon, u32(-load<i32>(ending) - 1), start, at);
  }
}

function addUnknownWords(start: usize, info: u32, firstNode: usize): void {
  // The lexicon of unknown words follows the others.
  const lexicon = changetype<Lexicon>(lexicons + lexiconCount * LEXICON_BYTES);
  const value = load<u32>(unknownWords + (((info >> 18) & 0xff) << 2));
  let end = start + characterBytes(start);
  let groupEnd: usize = 0;
  if ((info >> 30) & 1) {
    groupEnd = skipKindred(end, info, LONGEST_GROUP + 1);
    if (groupEnd === skipKindred(end, info, LONGEST_GROUP)) addNodes(lexicon, value, start, groupEnd);
  }
  for (let left = (info >> 26) & 0xf; left > 0 && end !== groupEnd; left--) {
    addNodes(lexicon, value, start, end);
    if (end === lineEnd || !shareClass(info, characterInfo(end))) break;
    end += characterBytes(end);
  }
  if (nextNode === firstNode) addNodes(lexicon, value, start, end);
}

function addWordsAtPosition(): void {
  const start = skipKindred(position, load<u32>(characters + (32 << 2)), u32.MAX_VALUE);
  if (start === lineEnd) return;
  const firstNode = nextNode;
  for (let index: u32 = 0; index < lexiconCount; index++)
    addKnownWords(changetype<Lexicon>(lexicons + index * LEXICON_BYTES), start);
  const info = characterInfo(start);
  if (nextNode === firstNode || info >> 31) addUnknownWords(start, info, firstNode);
  // Last first: that order settles ties between equal costs as MeCab does.
  for (let at = nextNode; at > firstNode; ) {
    at -= NODE_BYTES;
    const node = changetype<Node>(at);
    node.sibling = load<usize>(endList(node.end));
    store<usize>(endList(node.end), at);
    reach = max(reach, node.end);
  }
}

function writeByte(byte: u8): void {
  store<u8>(out++, byte);
}

function writeBytes(start: usize, end: usize): void {
  let to = out;
  for (let at = start; at < end; at += 16, to += 16) v128.store(to, v128.load(at));
  out += end - start;
}

/** Features are CSV, ended by a zero. */
function fieldEnd(at: usize): usize {
  for (let quoted = false; load<u8>(at) && (quoted || load<u8>(at) !== COMMA); at++)
    quoted = quoted !== (load<u8>(at) === QUOTE);
  return at;
}

function nextField(at: usize): usize {
  const end = fieldEnd(at);
  return load<u8>(end) ? end + 1 : end;
}

function isBlankField(at: usize): bool {
  return fieldEnd(at) === at + usize(load<u8>(at) === STAR);
}

/** `wantedTags` holds prefixes of features, each ended by a zero, and then an empty one. */
function isWanted(feature: usize): bool {
  for (let at = wantedTags; load<u8>(at); at++) {
    let matches = true;
    for (let other = feature; load<u8>(at); at++) matches = matches && load<u8>(at) === load<u8>(other++);
    if (matches) return true;
  }
  return !load<u8>(wantedTags);
}

function writeToken(node: Node): void {
  if (!isWanted(node.feature)) return;
  let lemma = node.feature;
  for (let field: u32 = 0; field < lemmaField; field++) lemma = nextField(lemma);
  if (lemmaField === 0 || isBlankField(lemma)) writeBytes(node.start, node.end);
  else {
    const quotes = usize(load<u8>(lemma) === QUOTE);
    writeBytes(lemma + quotes, max(lemma + quotes, fieldEnd(lemma) - quotes));
  }
  for (let field = 0, at = node.feature; showsTags && field < 4; field++, at = nextField(at)) {
    if (isBlankField(at)) continue;
    writeByte(field === 0 ? 47 : 45);
    writeBytes(at, fieldEnd(at));
  }
  writeByte(TOKEN_END);
}

/** Writes the path that ends in `last`. */
function writePath(last: usize): void {
  let first: usize = 0;
  for (let at = last; at !== nodes; at = changetype<Node>(at).previous) {
    changetype<Node>(at).sibling = first;
    first = at;
  }
  for (let at = first; at; at = changetype<Node>(at).sibling) writeToken(changetype<Node>(at));
}

/** Starts a new lattice at the position, after a word with this right id. */
function restart(rightId: u32): void {
  const root = changetype<Node>(nodes);
  root.cost = 0;
  root.rightId = rightId;
  root.sibling = 0;
  store<usize>(endList(position), nodes);
  nextNode = nodes + NODE_BYTES;
  reach = position;
}

/** Of a list of nodes, the one that is cheapest before the end of a sentence. */
function cheapestEnding(list: usize): usize {
  let least = i32.MAX_VALUE;
  let cheapest = list;
  for (let at = list; at; at = changetype<Node>(at).sibling) {
    const cost = changetype<Node>(at).cost + i32(load<i16>(matrix + (changetype<Node>(at).rightId << 1)));
    if (cost < least) cheapest = at;
    least = min(cost, least);
  }
  return cheapest;
}

function startLine(at: usize): void {
  position = at;
  for (lineEnd = at; lineEnd < textEnd && load<u8>(lineEnd) !== 10; ) lineEnd++;
  restart(0);
}

export function begin(start: usize, length: usize): void {
  text = start;
  textEnd = start + length;
  store<u8>(textEnd, 0);
  memory.fill(ends, 0, (length + 2) << 2);
  startLine(start);
}

export function isDone(): bool {
  return position > textEnd;
}

/** Writes the next batch of tokens and sentence ends to `output`, and returns its length. */
export function analyse(): usize {
  out = output;
  while (position <= textEnd && out - output < OUTPUT_BATCH) {
    const list = load<usize>(endList(position));
    if (!list) {
      position++;
      continue;
    }
    // Where every path runs through one node, all before it is settled. That keeps the lattice in the cache.
    const isNarrow = reach === position && !changetype<Node>(list).sibling;
    if (list !== nodes && (isNarrow || nextNode - nodes > MOST_NODES * NODE_BYTES)) {
      const last = isNarrow ? list : cheapestEnding(list);
      const rightId = changetype<Node>(last).rightId;
      writePath(last);
      if (!isNarrow) memory.fill(endList(position), 0, (reach - position + 1) << 2);
      restart(rightId);
    }
    addWordsAtPosition();
    if (reach > position) position++;
    else {
      writePath(cheapestEnding(load<usize>(endList(position))));
      if (lineEnd < textEnd) writeByte(SENTENCE_END);
      startLine(lineEnd + 1);
    }
  }
  return out - output;
}
