import { once } from "node:events";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { length, squaredDistance } from "../dist/math/vector.js";
import { DenseRows } from "../dist/storage/dense-rows.js";
import { writeHuffmanTree } from "../dist/train/engine/huffman.js";
import { openTrainKernel } from "../dist/train/engine/kernel.js";
import { randomizeRows } from "../dist/train/engine/randomize.js";
import { Trainer } from "../dist/train/engine/trainer.js";
import { keepingChances, writeAliasTable, writeIdTable } from "../dist/train/words/sampling.js";
import { WordTrainer } from "../dist/train/words/word-trainer.js";
import { dot, gaussians, mean, uniform } from "./support.js";

const COUNTS = Float64Array.of(40, 21, 13, 8, 5, 3, 2);
const WORDS = COUNTS.length;
const NEGATIVE = 6;
const MODES = [false, true].flatMap((cbow) => [false, true].map((hierarchical) => ({ cbow, hierarchical })));

function pathOf(links, word) {
  const path = [];
  for (let link = links[word]; link !== 0xffffffff; link = links[WORDS + (link >> 1)]) path.push([link >> 1, link & 1]);
  return path;
}

/** Random tables, a window of 1 and a single noise word, so that nothing in a step is left to chance. */
function setUp({ cbow, hierarchical, ...more }, dim, negatives, threadCount = 1) {
  const shape = {
    leastStep: 0,
    ...more,
    cbow,
    hierarchical,
    dim,
    window: 1,
    negatives,
    wordCount: WORDS,
    lastId: WORDS,
    spanLength: 64,
    threadCount,
  };
  const trainer = new WordTrainer(shape);
  writeIdTable(
    Uint32Array.from(COUNTS.keys(), (row) => row + 1),
    keepingChances(COUNTS, 0),
    trainer.idTable,
  );
  if (hierarchical) writeHuffmanTree(COUNTS, trainer.lossTable);
  else for (let word = 0; word < WORDS; word++) trainer.lossTable[2 * word + 1] = NEGATIVE;
  const random = uniform(dim);
  const views = (table) => Array.from(COUNTS.keys(), (row) => trainer.row(table, row));
  const tables = { input: views(trainer.inputs), output: views(trainer.outputs) };
  for (const row of [...tables.input, ...tables.output])
    row.set(gaussians(dim, random).map((value) => value / dim ** 0.25));
  const copy = () => ({ input: tables.input.map((row) => [...row]), output: tables.output.map((row) => [...row]) });
  const run = (sentence, rate, thread = 0) => {
    const { kernel, ids } = openTrainKernel(trainer.threads[thread]);
    kernel.startJob(1, 0);
    ids.set(sentence.map((word) => word + 1));
    kernel.trainSpan(ids.byteOffset, sentence.length, rate);
    return kernel;
  };
  const targetsFor = (word) =>
    hierarchical ? pathOf(trainer.lossTable, word) : [[word, 1], ...Array(negatives).fill([NEGATIVE, 0])];
  /** Each step's input rows, and its output rows with their labels. */
  const steps = (sentence) =>
    sentence.flatMap((centre, at) => {
      const context = [sentence[at - 1], sentence[at + 1]].filter((word) => word !== undefined);
      if (cbow) return [{ inputs: context, targets: targetsFor(centre) }];
      return [{ inputs: [centre], targets: context.flatMap(targetsFor) }];
    });
  return { trainer, copy, run, steps };
}

const sigmoid = (score) => 1 / (1 + Math.exp(-score));
const meanOf = (rows) => rows[0].map((_, i) => rows.reduce((sum, row) => sum + row[i], 0) / rows.length);

function lossOf({ input, output }, { inputs, targets }) {
  const hidden = meanOf(inputs.map((word) => input[word]));
  return targets.reduce((sum, [row, label]) => sum - Math.log(sigmoid((label ? 1 : -1) * dot(hidden, output[row]))), 0);
}

/** word2vec's step, in which each input row gets the whole gradient of the mean. */
function scalarStep({ input, output }, { inputs, targets }, rate) {
  const hidden = meanOf(inputs.map((word) => input[word]));
  const gains = targets.map(([row, label]) => rate * (label - sigmoid(dot(hidden, output[row]))));
  for (const [index, [row]] of targets.entries()) {
    for (let i = 0; i < hidden.length; i++) {
      for (const word of inputs) input[word][i] += gains[index] * output[row][i];
      output[row][i] += gains[index] * hidden[i];
    }
  }
}

function expectClose(actual, expected, tolerance) {
  const [a, b] = [actual, expected].map(({ input, output }) => [input, output].flat(2));
  expect(Math.max(...a.map((value, index) => Math.abs(value - b[index])))).toBeLessThan(tolerance);
}

describe.each(MODES)("cbow $cbow, hierarchical $hierarchical", (mode) => {
  test("the kernel's steps and loss equal a scalar oracle's at any dimension", () => {
    const sentences = fc.array(fc.integer({ min: 0, max: WORDS - 2 }), { minLength: 2, maxLength: 12 });
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 70 }),
        fc.integer({ min: 1, max: 9 }),
        sentences,
        (dim, negatives, sentence) => {
          const { copy, run, steps } = setUp(mode, dim, negatives);
          const expected = copy();
          let loss = 0;
          for (const step of steps(sentence)) {
            loss += lossOf(expected, step);
            scalarStep(expected, step, 0.01);
          }
          expect(run(sentence, 0.01).loss.value / loss).toBeCloseTo(1, 2);
          expectClose(copy(), expected, 3e-3);
        },
      ),
    );
  });

  test("a word with parts steps as their mean does, and each part that is not frozen moves as much", () => {
    // Word w has rows w and w + 1, and row 3 is frozen.
    const lists = Array.from(COUNTS.keys(), (word) => [word, (word + 1) % WORDS]);
    const starts = Array.from({ length: WORDS + 1 }, (_, word) => WORDS + 1 + 2 * word);
    const parts = Uint32Array.from([...starts, ...lists.flat().map((row) => (row === 3 ? row + 2 ** 31 : row))]);
    const { copy, run, steps } = setUp({ ...mode, parts }, 37, 3);
    const sentence = [0, 2, 4, 1, 3, 0, 5];
    const expected = copy();
    for (const step of steps(sentence))
      scalarStep(expected, { ...step, inputs: step.inputs.flatMap((word) => lists[word]) }, 1e-3);
    expected.input[3] = copy().input[3];
    run(sentence, 1e-3);
    expectClose(copy(), expected, 5e-5);
  });

  test("steps follow the finite differences of the loss", () => {
    const { copy, run, steps } = setUp(mode, 9, 5);
    // With two words each mean has one row, so word2vec's step is the true gradient.
    const sentence = [4, 1];
    const tables = copy();
    const slope = (row, i) => {
      const lossAt = (change) => {
        row[i] += change;
        const loss = steps(sentence).reduce((sum, step) => sum + lossOf(tables, step), 0);
        row[i] -= change;
        return loss;
      };
      return (lossAt(1e-5) - lossAt(-1e-5)) / 2e-5;
    };
    const rate = 1e-3;
    const descended = (rows) => rows.map((row) => row.map((value, i) => value - rate * slope(row, i)));
    const expected = { input: descended(tables.input), output: descended(tables.output) };
    run(sentence, rate);
    expectClose(copy(), expected, 0.03 * rate);
  });

  test("the changes of two threads to their own copies add up in the shared rows", () => {
    const { trainer, copy, run, steps } = setUp(mode, 10, 3, 2);
    trainer.inputUpdates.fill(1);
    trainer.outputUpdates.fill(1);
    trainer.copyHotRows(WORDS);
    const start = copy();
    const sentences = [
      [0, 1, 2],
      [2, 0, 3, 1],
    ];
    const alone = sentences.map((sentence) => {
      const tables = copy();
      for (const step of steps(sentence)) scalarStep(tables, step, 0.01);
      return tables;
    });
    const kernels = sentences.map((sentence, thread) => run(sentence, 0.01, thread));
    expect(copy()).toEqual(start);
    for (const kernel of kernels) kernel.exchangeHotRows(Infinity, 0.01);
    const added = (table) =>
      start[table].map((row, r) => row.map((value, i) => alone[0][table][r][i] + alone[1][table][r][i] - value));
    expectClose(copy(), { input: added("input"), output: added("output") }, 1e-3);
  });
});

test("each prediction carries the weight of all its negatives, however wide the window", () => {
  for (const [window, negatives] of [
    [5, 5],
    [40, 3],
    [12, 1000],
  ]) {
    const shape = {
      cbow: false,
      hierarchical: false,
      dim: 4,
      window,
      negatives,
      wordCount: 1,
      lastId: 1,
      spanLength: 4096,
      threadCount: 1,
    };
    const trainer = new WordTrainer(shape);
    writeIdTable(Uint32Array.of(1), Float64Array.of(1), trainer.idTable);
    const { kernel, ids } = openTrainKernel(trainer.threads[0]);
    kernel.startJob(3, 0);
    kernel.trainSpan(ids.fill(1).byteOffset, ids.length, 0.01);
    // Zero tables score 0, so each decision costs ln 2; and a dynamic window holds window + 1 words on average.
    expect(kernel.loss.value / kernel.predictions.value / Math.LN2 / (1 + negatives)).toBeCloseTo(1, 3);
    expect(kernel.predictions.value / ids.length / (window + 1)).toBeCloseTo(1, 1);
  }
});

const fallingCounts = fc
  .array(fc.integer({ min: 1, max: 1000 }), { minLength: 2, maxLength: 40 })
  .map((counts) => Float64Array.from(counts).sort().reverse());

test("the Huffman tree is a prefix code of the least possible cost", () => {
  fc.assert(
    fc.property(fallingCounts, (counts) => {
      const links = new Uint32Array(2 * counts.length);
      writeHuffmanTree(counts, links);
      const code = (link) => (link === 0xffffffff ? "" : code(links[counts.length + (link >> 1)]) + (link & 1));
      const codes = Array.from(counts.keys(), (word) => code(links[word]));
      expect(codes.filter((a) => codes.filter((b) => b.startsWith(a)).length > 1)).toEqual([]);
      let least = 0;
      for (const queue = [...counts]; queue.length > 1; least += queue.at(-1)) {
        queue.sort((a, b) => b - a).push(queue.pop() + queue.pop());
      }
      expect(codes.reduce((cost, { length }, word) => cost + length * counts[word], 0)).toBe(least);
    }),
  );
});

test("the alias table draws words in proportion to count^0.75", () => {
  fc.assert(
    fc.property(fallingCounts, (counts) => {
      const table = new Uint32Array(2 * counts.length);
      writeAliasTable(counts, table, 0.75);
      const chances = new Float64Array(counts.length);
      for (const column of counts.keys()) {
        chances[column] += table[2 * column] / 2 ** 32 / counts.length;
        chances[table[2 * column + 1]] += (1 - table[2 * column] / 2 ** 32) / counts.length;
      }
      const total = counts.reduce((sum, count) => sum + count ** 0.75, 0);
      for (const [word, count] of counts.entries()) expect(chances[word]).toBeCloseTo(count ** 0.75 / total, 7);
    }),
  );
});

test("subsampling keeps a word with word2vec's chance", () => {
  const shape = {
    cbow: true,
    hierarchical: false,
    dim: 4,
    window: 1,
    negatives: 1,
    wordCount: 2,
    lastId: 2,
    spanLength: 1e5,
    threadCount: 1,
  };
  const trainer = new WordTrainer(shape);
  writeIdTable(Uint32Array.of(2, 1), keepingChances(Float64Array.of(900, 100), 0.01), trainer.idTable);
  for (const [id, frequency] of [
    [2, 0.9],
    [1, 0.1],
  ]) {
    const { kernel, ids } = openTrainKernel(trainer.threads[0]);
    kernel.startJob(1, id);
    kernel.trainSpan(ids.fill(id).byteOffset, ids.length, 0.01);
    expect(kernel.predictions.value / ids.length).toBeCloseTo(
      ((Math.sqrt(frequency / 0.01) + 1) * 0.01) / frequency,
      2,
    );
  }
});

describe.each([false, true])("the step on examples that are no windows, hierarchical %s", (hierarchical) => {
  test("equals the scalar oracle, with more inputs than labels", () => {
    const [dim, inputCount] = [19, 30];
    const trainer = new Trainer({
      dim,
      inputCount,
      outputCount: WORDS,
      hierarchical,
      negatives: 2,
      mostInputs: 8,
      mostIds: 9,
      leastStep: 0,
      threadCount: 1,
    });
    if (hierarchical) writeHuffmanTree(COUNTS, trainer.lossTable);
    else for (let label = 0; label < WORDS; label++) trainer.lossTable[2 * label + 1] = NEGATIVE;
    const random = uniform(1);
    for (const table of [trainer.inputs, trainer.outputs])
      for (let row = 0; row < table.rowCount; row++)
        trainer.row(table, row).set(gaussians(dim, random).map((value) => value / dim));
    const rows = (table, length) => Array.from({ length }, (_, row) => [...trainer.row(table, row)]);
    const copy = () => ({ input: rows(trainer.inputs, inputCount), output: rows(trainer.outputs, WORDS) });
    const { kernel, ids } = openTrainKernel(trainer.threads[0]);
    kernel.startJob(1, 0);
    const features = fc.uniqueArray(fc.nat(inputCount - 1), { minLength: 1, maxLength: 8 });
    fc.assert(
      fc.property(features, fc.nat(WORDS - 2), (inputs, label) => {
        const expected = copy();
        const targets = hierarchical
          ? pathOf(trainer.lossTable, label)
          : [
              [label, 1],
              [NEGATIVE, 0],
              [NEGATIVE, 0],
            ];
        scalarStep(expected, { inputs, targets }, 0.05);
        ids.set([label, ...inputs]);
        kernel.trainExample(ids.byteOffset + 4, inputs.length, ids.byteOffset, 1, 0.05);
        expectClose(copy(), expected, 2e-6);
      }),
    );
  });
});

test("threads that exchange one row at the same time lose none of their changes", async () => {
  const [threadCount, rounds] = [4, 200_000];
  const trainer = new Trainer({
    dim: 4,
    inputCount: 1,
    outputCount: 1,
    hierarchical: false,
    negatives: 1,
    mostInputs: 1,
    mostIds: 1,
    threadCount,
  });
  trainer.inputUpdates.fill(1e-3);
  trainer.copyHotRows(1);
  const code = `
    const { workerData: { module, thread, rounds, ready } } = require("node:worker_threads");
    import(module).then(({ openTrainKernel }) => {
      const { kernel } = openTrainKernel(thread);
      const copy = new Float32Array(thread.memory.buffer, thread.variables.hotInputs, 4);
      for (Atomics.add(ready, 0, 1); Atomics.load(ready, 0) < thread.variables.threads; );
      for (let round = 0; round < rounds; round++) {
        copy[0]++;
        kernel.exchangeHotRows(Infinity, 1);
      }
    });`;
  const common = {
    module: new URL("../dist/train/engine/kernel.js", import.meta.url).href,
    rounds,
    ready: new Int32Array(new SharedArrayBuffer(4)),
  };
  await Promise.all(
    trainer.threads.map((thread) => once(new Worker(code, { eval: true, workerData: { ...common, thread } }), "exit")),
  );
  expect(trainer.inputs.row(0)[0]).toBe(threadCount * rounds);
});

test("small steps are taken at random, and add up to what all of them would", () => {
  const shape = { dim: 4, inputCount: 1, outputCount: 2, hierarchical: false, negatives: 7, mostInputs: 1, mostIds: 2 };
  const trainer = new Trainer({ ...shape, threadCount: 1 });
  trainer.lossTable.set([0, 1, 0, 1]);
  const { kernel, ids } = openTrainKernel(trainer.threads[0]);
  kernel.startJob(1, 0);
  const [rate, runs] = [0.01, 20_000];
  const moves = Array.from({ length: runs }, () => {
    trainer.inputs.row(0).set([1, 0, 0, 0]);
    trainer.outputs.row(0).set([3, 0, 0, 0]);
    trainer.outputs.row(1).set([-4, 0, 0, 0]);
    kernel.trainExample(ids.byteOffset, 1, ids.byteOffset, 1, rate);
    return [trainer.outputs.row(0)[0] - 3, trainer.outputs.row(1)[0] + 4];
  });
  expect(mean(moves.map(([positive]) => positive)) / (rate * sigmoid(-3))).toBeCloseTo(1, 1);
  expect(mean(moves.map(([, negative]) => negative)) / (-7 * rate * sigmoid(-4))).toBeCloseTo(1, 1);
  expect(moves.filter(([positive]) => positive === 0).length).toBeGreaterThan(runs / 2);
});

describe.each(MODES)("rows outside the kernel's memory, cbow $cbow, hierarchical $hierarchical", (mode) => {
  test("are trained as those inside it are, through more rows than a cache holds", () => {
    const [wordCount, dim] = [20_000, 64];
    const counts = Float64Array.from({ length: wordCount }, (_, row) => wordCount - row);
    const random = uniform(3);
    const text = Array.from({ length: 6000 }, (_, at) => 1 + Math.floor(wordCount * (at % 5 ? random() : 0.999)));
    const run = (arenaBytes) => {
      const sizes = { dim, wordCount, lastId: wordCount, window: 3, negatives: 2, spanLength: text.length };
      const trainer = new WordTrainer({ ...mode, ...sizes, leastStep: 0, threadCount: 1, arenaBytes });
      writeIdTable(
        Uint32Array.from(counts.keys(), (row) => row + 1),
        keepingChances(counts, 0),
        trainer.idTable,
      );
      if (mode.hierarchical) writeHuffmanTree(counts, trainer.lossTable);
      else writeAliasTable(counts, trainer.lossTable, 0.75);
      randomizeRows({ thread: trainer.threads[0], table: "inputs", seed: 1, dim, start: 0, end: wordCount });
      const { kernel, ids, flush } = openTrainKernel(trainer.threads[0]);
      kernel.startJob(1, 0);
      ids.set(text);
      kernel.trainSpan(ids.byteOffset, text.length, 0.05);
      flush();
      return trainer;
    };
    const [inside, outside] = [run(), run(3e6)];
    expect([inside.inputs.blocks.length, outside.inputs.blocks.length]).toEqual([1, 2]);
    for (const table of ["inputs", "outputs"]) {
      const [expected, actual] = [inside, outside].map((trainer) => DenseRows.copyOf(trainer[table]).blocks[0]);
      expect(Math.sqrt(squaredDistance(actual, expected)) / length(expected)).toBeLessThan(0.01);
    }
  });
});
