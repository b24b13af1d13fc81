// The figures of expansion from raw text. Hidden words are taken out of the base, so nothing rests on expand's own report.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { count, documents, Embedding, evaluate, expand, load, tokenize } from "../dist/index.js";
import { Random } from "../dist/math/random.js";
import { addScaled, cosine, mean, unit } from "../dist/math/vector.js";
import { measure, printMachine, python, scratch, startTable, umekomi } from "./process.js";

const program = new Command("bench/expand-text.js")
  .argument("<data>", "folder with livedoor/, enwiki.txt, scifact/, chive-20k.bin and glove.bin")
  .option("--only <parts...>", "precision, contexts, again, classify, crowding, sudachi, speed")
  .option("--corpora <names...>", "livedoor, enwiki, scifact", ["livedoor", "enwiki", "scifact"])
  .option("--seed <n>", "which words are hidden", Number, 1)
  .parse();
const { only, corpora, seed } = program.opts();
const data = (name) => join(program.args[0], name);
const BANDS = [
  [1, 1],
  [2, 4],
  [5, 19],
  [20, Infinity],
];

function firstMillion() {
  const path = join(scratch, "million.txt");
  writeFileSync(path, readFileSync(data("enwiki.txt"), "latin1").slice(0, 7e6).split(" ", 1e6).join(" "), "latin1");
  return path;
}

const news = { base: "chive-20k.bin", corpus: data("livedoor"), source: { skipLines: 2 }, text: { lemma: true } };
const TASKS = Object.entries({
  livedoor: news,
  enwiki: { base: "glove.bin", corpus: firstMillion() },
  scifact: { base: "glove.bin", corpus: data("scifact/corpus.jsonl"), text: { lowercase: true } },
}).filter(([name]) => corpora.includes(name));

/** 400 words for each band, the base without them, and the mean of the unit vectors of the other shared words. */
async function hide({ base: name, corpus, source, text }) {
  const full = await load(data(name));
  const own = new Set(full.words);
  const shared = (await count(corpus, { ...source, ...text }))
    .map(([word, times]) => ({ word, count: times }))
    .filter(({ word }) => own.has(word) && /\p{L}/u.test(word));
  const random = new Random(seed);
  const bands = BANDS.map(([least, most]) => {
    const band = shared.filter((each) => each.count >= least && each.count <= most);
    return Array.from(random.sample(band.length, 400), (place) => band[place].word);
  });
  const hidden = new Set(bands.flat());
  const centre = new Float64Array(full.dim);
  for (const { word } of shared) addScaled(centre, unit(full.vector(word)), 1 / shared.length);
  const base = Embedding.from(full.words.filter((word) => !hidden.has(word)).map((word) => [word, full.vector(word)]));
  return { full, base, bands, centre };
}

/** A word that got no vector is a miss. */
async function printScores(printRow, name, expanded, { full, bands, centre }) {
  const centred = (vector) => unit(vector).map((value, i) => value - centre[i]);
  const [precisions, errors] = [[], []];
  for (const band of bands) {
    const found = band.filter((word) => expanded.has(word));
    const lists = await full.similarBatch(found.map((word) => expanded.vector(word)));
    precisions.push(lists.filter((list, place) => list.some(({ word }) => word === found[place])).length / band.length);
    const error = (word) =>
      expanded.origin(word).confidence - cosine(centred(expanded.vector(word)), centred(full.vector(word)));
    errors.push(mean(found.filter((word) => expanded.origin(word)).map(error)));
  }
  const list = (values) => values.map((value) => value.toFixed(2)).join(" / ");
  printRow(name, mean(precisions).toFixed(3), list(precisions), list(errors));
}

const scoreTable = (title) =>
  startTable(title, "P@10", "Seen 1 / 2-4 / 5-19 / 20+ times", "Confidence less its measured value");

async function precision(spelling = true) {
  const printRow = scoreTable(spelling ? "Corpus" : "Without spelling");
  for (const [name, task] of TASKS) {
    const hiding = await hide(task);
    const { embedding } = await expand(hiding.base, { corpus: task.corpus, ...task.source, spelling });
    await printScores(printRow, name, embedding, hiding);
  }
}

/** Every other article comes a month later. */
async function again() {
  const halves = [[], []];
  let number = 0;
  for await (const { text } of documents(news.corpus, news.source)) halves[number++ % 2].push(JSON.stringify({ text }));
  const hiding = await hide(news);
  const printRow = scoreTable("Run");
  let embedding = hiding.base;
  for (const [run, half] of halves.entries()) {
    const corpus = join(scratch, `half-${run}.jsonl`);
    writeFileSync(corpus, half.join("\n"));
    const result = await expand(embedding, { corpus });
    embedding = result.embedding;
    await printScores(
      printRow,
      `${run + 1}, which reports ${result.report.text.heldOut.precisionAt10.toFixed(3)}`,
      embedding,
      hiding,
    );
  }
}

const expanded = async ({ base, corpus, source }) =>
  (await expand(await load(data(base)), { corpus, ...source })).embedding;

async function classify() {
  const embeddings = [await load(data(news.base)), await expanded(news)];
  const printRow = startTable("Documents", "Base, with aliases", "Expanded", "Gain (95% interval)");
  for (const [name, keepLines] of [["Titles", 1], ["Articles"]]) {
    const scores = await evaluate(embeddings, { classify: news.corpus, ...news.source, keepLines });
    const [before, after] = scores.map(({ classification }) => classification);
    const [first, second, gain, low, high] = [before.accuracy, after.accuracy, ...Object.values(after.difference)].map(
      (share) => (100 * share).toFixed(1),
    );
    printRow(name, first, second, `${gain} (${low} to ${high})`);
  }
}

async function crowding() {
  const printRow = startTable("Base neighbours kept in a base word's ten", "By default", "With --among all");
  for (const [name, task] of TASKS) {
    const embedding = await expanded(task);
    const words = Array.from(new Random(seed).sample(20_000, 1000), (row) => embedding.words[row]);
    const kept = async (among) =>
      mean((await embedding.similarBatch(words, { among })).flat().map(({ added }) => Number(!added)));
    printRow(name, (await kept("auto")).toFixed(3), (await kept("all")).toFixed(3));
  }
}

/** Among the tokens that IPADIC and Sudachi cut alike, and whose normalised form chiVe has. */
async function sudachi() {
  const lines = [];
  for await (const { text } of documents(news.corpus, news.source))
    lines.push(...text.replace(/https?:\S+/g, "").split("\n"));
  const sample = lines.filter((line, place) => place % 10 === 0 && line.trim());
  writeFileSync(join(scratch, "lines.json"), JSON.stringify(sample));
  const theirs = JSON.parse(measure(python("sudachi_forms.py", join(scratch, "lines.json"))).stdout);
  const vectors = await expanded(news);
  const own = new Set((await load(data(news.base))).words);
  const split = async (options) => {
    const all = [];
    for await (const tokens of tokenize(sample, options)) all.push(tokens);
    return all;
  };
  const printRow = startTable("Tokens", "Compared", "Find Sudachi's row");
  for (const [name, options] of [
    ["IPADIC's base forms", { lemma: true }],
    ["With the expanded file", { vectors }],
  ]) {
    const [forms, surfaces] = [await split(options), await split({ ...options.vectors?.textSettings, lemma: false })];
    const hits = surfaces.flatMap((tokens, line) => {
      const wanted = new Map(theirs[line]);
      let end = 0;
      return tokens.flatMap((token, place) => {
        const form = wanted.get(`${end} ${token.length}`);
        end += token.length;
        return own.has(form) ? Number(form === forms[line][place]) : [];
      });
    });
    printRow(name, hits.length, mean(hits).toFixed(3));
  }
}

function speed() {
  const printRow = startTable("Corpus", "train, then expand", "expand --corpus", "Ratio", "Peak MB", "Result MB");
  const [donor, out] = ["donor", "out"].map((name) => join(scratch, `${name}.safetensors`));
  for (const [name, { base, corpus, source, text }] of TASKS) {
    const flags = ["--quiet", ...(source ? ["--skip-lines", 2] : [])];
    const textFlags = Object.keys(text ?? {}).map((option) => `--${option}`);
    const steps = [
      ["train", corpus, "-o", donor, "--recipe", "word2vec", ...flags, ...textFlags],
      ["expand", data(base), donor, "-o", out],
    ];
    const before = steps.reduce((sum, step) => sum + measure(umekomi(...step)).seconds, 0);
    const { seconds, megabytes } = measure(umekomi("expand", data(base), "--corpus", corpus, "-o", out, ...flags));
    printRow(
      name,
      before.toFixed(1),
      seconds.toFixed(1),
      (seconds / before).toFixed(2),
      megabytes.toFixed(0),
      (statSync(out).size / 1e6).toFixed(0),
    );
  }
}

printMachine();
for (const [name, part] of Object.entries({
  precision,
  contexts: () => precision(false),
  again,
  classify,
  crowding,
  sudachi,
  speed,
})) {
  if (only && !only.includes(name)) continue;
  await part();
  console.log();
}
