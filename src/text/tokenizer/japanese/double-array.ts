// A trie as a double array (Aoe 1989), laid out as MeCab's Darts: pairs of a base and a check. From a node with base
// b, byte c leads to unit b + c + 1 if that unit's check is b. Unit b itself holds -value - 1 if a key ends there.

/** Once a stretch of the array is this full, searching it for room costs more than the room is worth. */
const FULL_ENOUGH = 0.9;

/** Below this, an insertion sort is quicker than counting. */
const FEW_KEYS = 24;

/** Key i is the bytes from `starts[i]` to `starts[i + 1]`. */
export interface Keys {
  readonly bytes: Uint8Array;
  readonly starts: Uint32Array;
}

/**
 * Sorts the keys while it builds, a byte at a time, and equal keys keep their order. `valueFor` gets the places in
 * `order` of each run of equal keys.
 */
export function buildDoubleArray(
  { bytes, starts }: Keys,
  valueFor: (first: number, end: number, key: number) => number,
) {
  const count = starts.length - 1;
  const order = Uint32Array.from({ length: count }, (_, key) => key);
  const [codes, spare, buckets] = [new Uint16Array(count), new Uint32Array(count), new Uint32Array(258)];
  // Pages that stay untouched take no RAM, so it starts with room for most tries.
  let isUsedBase = new Uint8Array(starts[count] + count + 1024);
  let units = new Int32Array(2 * isUsedBase.length);
  let [searchFrom, length] = [1, 0];

  const grow = () => {
    const [moreUnits, moreBases] = [new Int32Array(2 * units.length), new Uint8Array(2 * isUsedBase.length)];
    moreUnits.set(units);
    moreBases.set(isUsedBase);
    [units, isUsedBase] = [moreUnits, moreBases];
  };

  /** Takes a base from which the units of all `wanted` codes are free. */
  const takeBase = (wanted: ArrayLike<number>): number => {
    for (let at = Math.max(searchFrom, wanted[0] + 1), taken = 0; ; at++) {
      if (at + 258 > isUsedBase.length) grow();
      if (units[2 * at + 1] !== 0) {
        taken++;
        continue;
      }
      const base = at - wanted[0];
      let fits = isUsedBase[base] === 0;
      for (let index = 1; fits && index < wanted.length; index++) fits = units[2 * (base + wanted[index]) + 1] === 0;
      if (!fits) continue;
      if (taken >= FULL_ENOUGH * (at - searchFrom)) searchFrom = at;
      isUsedBase[base] = 1;
      length = Math.max(length, base + 257);
      for (let index = 0; index < wanted.length; index++) units[2 * (base + wanted[index]) + 1] = base;
      return base;
    }
  };

  const codeOf = (key: number, depth: number) =>
    starts[key] + depth < starts[key + 1] ? bytes[starts[key] + depth] + 1 : 0;

  const sortByByte = (first: number, end: number, depth: number) => {
    for (let at = first; at < end; at++) codes[at] = codeOf(order[at], depth);
    if (end - first < FEW_KEYS) {
      for (let next = first + 1; next < end; next++) {
        const [key, code] = [order[next], codes[next]];
        let at = next;
        for (; at > first && codes[at - 1] > code; at--) {
          order[at] = order[at - 1];
          codes[at] = codes[at - 1];
        }
        order[at] = key;
        codes[at] = code;
      }
      return;
    }
    buckets.fill(0)[0] = first;
    for (let at = first; at < end; at++) buckets[codes[at] + 1]++;
    for (let code = 1; code < buckets.length; code++) buckets[code] += buckets[code - 1];
    for (let at = first; at < end; at++) spare[buckets[codes[at]]++] = order[at];
    order.set(spare.subarray(first, end), first);
    for (let code = 0, at = first; at < end; at = buckets[code++]) codes.fill(code, at, buckets[code]);
  };

  const only = [0];
  /** Most nodes lie in the part of a key that it shares with no other. */
  const placeTail = (at: number, from: number): number => {
    let top = 0;
    for (let depth = from, unit = -1; ; depth++) {
      only[0] = codeOf(order[at], depth);
      const base = takeBase(only);
      if (unit < 0) top = base;
      else units[2 * unit] = base;
      unit = base + only[0];
      if (only[0] > 0) continue;
      units[2 * unit] = -valueFor(at, at + 1, order[at]) - 1;
      return top;
    }
  };

  /** Places the node for the keys from `first` to `end`, which agree in their first `depth` bytes. */
  const place = (first: number, end: number, depth: number): number => {
    if (end - first === 1) return placeTail(first, depth);
    sortByByte(first, end, depth);
    const [found, firsts]: number[][] = [[], []];
    for (let at = first; at < end; at++) {
      if (at > first && codes[at] === codes[at - 1]) continue;
      found.push(codes[at]);
      firsts.push(at);
    }
    firsts.push(end);
    const base = takeBase(found);
    for (const [index, code] of found.entries()) {
      const [from, to] = [firsts[index], firsts[index + 1]];
      const next = code === 0 ? -valueFor(from, to, order[from]) - 1 : place(from, to, depth + 1);
      units[2 * (base + code)] = next;
    }
    return base;
  };

  const root = place(0, count, 0);
  units[0] = root;
  return { trie: units.subarray(0, 2 * length), order };
}

export function findValue(trie: Buffer, key: Uint8Array): number | undefined {
  const follow = (base: number, code: number) =>
    base >= 0 && 8 * (base + code + 1) <= trie.length && trie.readInt32LE(8 * (base + code) + 4) === base
      ? trie.readInt32LE(8 * (base + code))
      : NaN;
  const ending = follow(
    key.reduce((base, byte) => follow(base, byte + 1), trie.readInt32LE(0)),
    0,
  );
  return ending < 0 ? -ending - 1 : undefined;
}

/** Every key with its value, in the order of their bytes. */
export function* allKeys(trie: Buffer, base = trie.readInt32LE(0), key: number[] = []): Generator<[Buffer, number]> {
  for (let unit = base; unit <= base + 256 && 8 * unit < trie.length; unit++) {
    if (unit < 0 || trie.readInt32LE(8 * unit + 4) !== base) continue;
    const next = trie.readInt32LE(8 * unit);
    if (unit > base) yield* allKeys(trie, next, [...key, unit - base - 1]);
    else if (next < 0) yield [Buffer.from(key), -next - 1];
  }
}
