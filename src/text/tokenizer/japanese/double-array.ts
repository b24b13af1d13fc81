// A trie as a double array (Aoe 1989), laid out as MeCab's Darts: pairs of a base and a check. From a node with base
// b, byte c leads to unit b + c + 1 if that unit's check is b. Unit b itself holds -value - 1 if a key ends there.

/** Once a stretch of the array is this full, searching it for room costs more than the room is worth. */
const FULL_ENOUGH = 0.9;

/** `keys` must be distinct and in the order of their bytes. */
export function buildDoubleArray(keys: readonly Uint8Array[], values: readonly number[]): Int32Array {
  let units = new Int32Array(1024);
  const usedBases = new Set<number>();
  let searchFrom = 1;
  let length = 0;

  const findBase = (codes: number[]): number => {
    let taken = 0;
    for (let at = Math.max(searchFrom, codes[0] + 1); ; at++) {
      if (2 * (at + 258) > units.length) {
        const larger = new Int32Array(4 * (at + 258));
        larger.set(units);
        units = larger;
      }
      const base = at - codes[0];
      if (units[2 * at + 1] !== 0) taken++;
      else if (codes.every((code) => units[2 * (base + code) + 1] === 0) && !usedBases.has(base)) {
        if (taken >= FULL_ENOUGH * (at - searchFrom)) searchFrom = at;
        return base;
      }
    }
  };

  /** Places the node for the keys from `first` to `end`, which agree in their first `depth` bytes. */
  const place = (first: number, end: number, depth: number): number => {
    const codes: number[] = [];
    const starts: number[] = [];
    for (let index = first; index < end; index++) {
      const code = depth < keys[index].length ? keys[index][depth] + 1 : 0;
      if (code === codes.at(-1)) continue;
      codes.push(code);
      starts.push(index);
    }
    const base = findBase(codes);
    usedBases.add(base);
    length = Math.max(length, base + 257);
    for (const code of codes) units[2 * (base + code) + 1] = base;
    for (const [index, code] of codes.entries()) {
      const next = code === 0 ? -values[starts[index]] - 1 : place(starts[index], starts[index + 1] ?? end, depth + 1);
      units[2 * (base + code)] = next;
    }
    return base;
  };

  const root = place(0, keys.length, 0);
  units[0] = root;
  return units.subarray(0, 2 * length);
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
