// How near skip-gram's step comes to the most that one core can do with 128-bit vectors.
import asc from "assemblyscript/asc";
import { Random } from "../dist/math/random.js";
import { openTrainKernel } from "../dist/train/engine/kernel.js";
import { randomizeRows } from "../dist/train/engine/randomize.js";
import { keepingChances, writeAliasTable, writeIdTable } from "../dist/train/words/sampling.js";
import { WordTrainer } from "../dist/train/words/word-trainer.js";

function fastestSeconds(work) {
  const times = Array.from({ length: 7 }, () => {
    const start = performance.now();
    work();
    return (performance.now() - start) / 1000;
  });
  return Math.min(...times);
}

/** Instructions a second, in a loop of as many multiplications as additions that waits for nothing else. */
async function peakRate() {
  const each = (line) => Array.from({ length: 7 }, (_, i) => line(i)).join("\n");
  const source = `export function spin(rounds: i32, one: f32): f32 {
    const factor = f32x4.splat(one);
    ${each((i) => `let product${i} = f32x4.splat(one + ${i}), sum${i} = f32x4.splat(one - ${i});`)}
    while (rounds--) { ${each((i) => `product${i} = f32x4.mul(product${i}, factor); sum${i} = f32x4.add(sum${i}, factor);`)} }
    return 0 ${each((i) => `+ f32x4.extract_lane(product${i}, 0) + f32x4.extract_lane(sum${i}, 0)`)};
  }`;
  const { binary } = await asc.compileString(source, { optimizeLevel: 3, enable: ["simd"] });
  const { spin } = (await WebAssembly.instantiate(binary)).instance.exports;
  return (14 * 1e8) / fastestSeconds(() => spin(1e8, 1));
}

/** A fixed window of 5 lists 10 words and 30 negatives, and with `leastStep: 0` all of them move. */
const ROWS_PER_STEP = 40;
/** For four numbers of a row: a multiplication and an addition for its score, for the gradient, and for its own step. */
const INSTRUCTIONS = 6;
/** Each number is loaded twice and stored once. */
const BYTES = 12;

function stepsPerSecond(dim, wordCount) {
  const length = 100_000;
  const counts = Float64Array.from({ length: wordCount }, (_, row) => 1 / (row + 1));
  const trainer = new WordTrainer({
    ...{ cbow: false, hierarchical: false, window: 5, fixedWindow: true, negatives: 5, leastStep: 0 },
    ...{ dim, wordCount, lastId: wordCount, spanLength: length, threadCount: 1 },
  });
  writeIdTable(
    Uint32Array.from(counts.keys(), (row) => row + 1),
    keepingChances(counts, 0),
    trainer.idTable,
  );
  writeAliasTable(counts, trainer.lossTable, 0.75);
  randomizeRows({ thread: trainer.threads[0], table: "inputs", seed: 1, dim, start: 0, end: wordCount });
  const random = new Random(1);
  const text = Uint32Array.from({ length }, () => wordCount ** (random.below(1e9) / 1e9));
  const { kernel, ids } = openTrainKernel(trainer.threads[0]);
  kernel.startJob(1, 0);
  return (
    length /
    fastestSeconds(() => {
      ids.set(text);
      kernel.trainSpan(ids.byteOffset, length, 0.025);
    })
  );
}

const peak = await peakRate();
console.log(`The peak is ${(peak / 1e9).toFixed(1)} billion vector instructions a second.`);
const cases = [100, 300].flatMap((dim) => [20, 70_000].map((words) => ({ dim, words })));
console.table(
  cases.map(({ dim, words }) => {
    const numbers = stepsPerSecond(dim, words) * ROWS_PER_STEP * dim;
    const percentOfPeak = Math.round((100 * INSTRUCTIONS * numbers) / 4 / peak);
    return { dim, words, percentOfPeak, gigabytesPerSecond: Math.round((BYTES * numbers) / 1e9) };
  }),
);
