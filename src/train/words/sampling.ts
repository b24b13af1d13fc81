const SENTENCE_END_ROW = 0xffffffff;
const ALWAYS = 2 ** 31;

/**
 * Writes an alias table (Walker 1977, Vose 1991) that draws word i in proportion to count^exponent. Each column is a
 * pair: the chance, out of 2^32, of the column's own word, and the word drawn otherwise. Returns each word's chance.
 */
export function writeAliasTable(counts: Float64Array, table: Uint32Array, exponent: number): Float64Array {
  const powers = counts.map((count) => count ** exponent);
  const total = powers.reduce((sum, power) => sum + power);
  const chances = powers.map((power) => power / total);
  const weights = chances.map((chance) => chance * counts.length);
  const light: number[] = [];
  const heavy: number[] = [];
  for (let word = 0; word < weights.length; word++) {
    table[2 * word + 1] = word;
    (weights[word] < 1 ? light : heavy).push(word);
  }
  while (light.length > 0 && heavy.length > 0) {
    const column = light.pop() as number;
    const alias = heavy[heavy.length - 1];
    table[2 * column] = weights[column] * 2 ** 32;
    table[2 * column + 1] = alias;
    weights[alias] -= 1 - weights[column];
    if (weights[alias] < 1) light.push(heavy.pop() as number);
  }
  return chances;
}

/** Each word's chance of being kept: word2vec's √(t/f) + t/f. */
export function keepingChances(counts: Float64Array, sample: number): Float64Array {
  // As in gensim, a value from 1 up is a count and not a frequency.
  const threshold =
    sample < 1 ? sample * counts.reduce((sum, count) => sum + count) : (sample * (3 + Math.sqrt(5))) / 2;
  return counts.map((count) => (sample === 0 ? 1 : Math.min(1, Math.sqrt(threshold / count) + threshold / count)));
}

/** Writes a pair for each id of the spool: its row, and its chance out of 2^31. That stays 0 outside the vocabulary. */
export function writeIdTable(ids: Uint32Array, chances: Float64Array, table: Uint32Array): void {
  table.set([SENTENCE_END_ROW, ALWAYS]);
  for (let row = 0; row < ids.length; row++) {
    table[2 * ids[row]] = row;
    table[2 * ids[row] + 1] = chances[row] * ALWAYS;
  }
}
