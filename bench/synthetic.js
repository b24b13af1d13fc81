import { closeSync, openSync, writeSync } from "node:fs";

const TOPICS = 5000;

/** Writes word2vec binary with rows that cluster, differ in length and share a direction, as trained vectors do. */
export function writeSynthetic(path, rows, dim, { seed = 1, firstWord = 0 } = {}) {
  const generator = (start) => {
    let state = start;
    return () => {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
      return ((mixed >> 16) + ((mixed << 16) >> 16)) / 26755;
    };
  };
  const noise = generator(seed);
  const centres = Float32Array.from({ length: TOPICS * dim }, generator(7));
  const file = openSync(path, "w");
  writeSync(file, `${rows} ${dim}\n`);
  const vector = new Float32Array(dim);
  const chunk = Buffer.alloc(2 ** 22 + 4 * dim + 64);
  let at = 0;
  for (let word = firstWord; word < firstWord + rows; word++) {
    const topic = (word % TOPICS) * dim;
    const scale = 0.05 + 0.02 * Math.abs(noise());
    for (let i = 0; i < dim; i++) vector[i] = scale * (centres[topic + i] + 0.4 * centres[i] + noise());
    at += chunk.write(`${word % 3 === 2 ? "単語" : "w"}${word} `, at);
    at += Buffer.from(vector.buffer).copy(chunk, at);
    if (at < 2 ** 22 && word < firstWord + rows - 1) continue;
    writeSync(file, chunk, 0, at);
    at = 0;
  }
  closeSync(file);
}
