// Japanese text against Debian's MeCab: the same tokens, the speed of tokenizing, and raw text to vectors.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { documents, evaluate, load, tokenize } from "../dist/index.js";
import { measure, printMachine, python, scratch, startTable, umekomi } from "./process.js";
import { settingsOf } from "./trainers.js";

const [IPADIC, JUMAN] = ["ipadic-utf8", "juman-utf8"].map((name) => `/var/lib/mecab/dic/${name}`);
/** MeCab cuts lines that are longer than its buffer. */
const mecab = (dictionary, ...args) => ["mecab", "-d", dictionary, "-b", "4000000", ...args];
const tokensFile = join(scratch, "tokens.txt");

/** MeCab reads no folders, so both tools get livedoor as one file. */
async function corpora(data) {
  const texts = [];
  for await (const { text } of documents(join(data, "livedoor"))) texts.push(`${text}\n`);
  writeFileSync(join(scratch, "livedoor.txt"), texts.join(""));
  return { livedoor: join(scratch, "livedoor.txt"), kyoto: join(data, "kyoto.ja.txt") };
}

/** For each line, each of MeCab's tokens as "start surface base/part of speech". */
function mecabTokens(path, dictionary, lemmaField) {
  const format = (lemma) => `%m\\t${lemma}/%F-[0,1,2,3]\\t`;
  const [program, ...args] = mecab(
    dictionary,
    "-F",
    format(`%f[${lemmaField}]`),
    "-U",
    format("%m"),
    "-E",
    "\\n",
    "-o",
    tokensFile,
    path,
  );
  execFileSync(program, args);
  return readFileSync(tokensFile, "utf8").split("\n");
}

function keyed(surfaces, tagged) {
  let start = 0;
  return surfaces.map((surface, index) => {
    start += surface.length;
    // MeCab leaves out the hyphen after an empty field.
    return `${start} ${surface} ${tagged[index].replaceAll("-", "")}`;
  });
}

async function agreement(path, mecabDictionary) {
  const lines = mecabTokens(path, mecabDictionary ?? IPADIC, mecabDictionary === JUMAN ? 4 : 6);
  const options = { tokenizer: "japanese", normalize: false, mecabDictionary };
  const taggedLines = tokenize(path, { ...options, lemma: true, tags: true });
  let [line, total, different] = [0, 0, 0];
  for await (const surfaces of tokenize(path, options)) {
    const ours = new Set(keyed(surfaces, (await taggedLines.next()).value));
    const cells = lines[line++].split("\t").slice(0, -1);
    const theirs = keyed(...[0, 1].map((offset) => cells.filter((_, index) => index % 2 === offset)));
    total += theirs.length;
    different += theirs.filter((token) => !ours.has(token)).length;
  }
  await taggedLines.return();
  return [total, different, `${(100 * (1 - different / total)).toFixed(4)}%`];
}

const parts = {
  async agreement(data) {
    const printRow = startTable("Corpus", "Dictionary", "MeCab's tokens", "Different", "Equal");
    for (const [name, path] of Object.entries(await corpora(data))) {
      for (const dictionary of [undefined, IPADIC, JUMAN])
        printRow(name, dictionary ?? "shipped", ...(await agreement(path, dictionary)));
    }
  },
  async tokenize(data) {
    const printRow = startTable("Corpus", "MeCab, seconds", "umekomi, seconds", "Ratio", "umekomi, peak MB");
    writeFileSync(join(scratch, "line.txt"), "猫が魚を食べた。\n");
    for (const [name, path] of Object.entries({ ...(await corpora(data)), "one line": join(scratch, "line.txt") })) {
      const commands = [mecab(IPADIC, "-Owakati", path), umekomi("tokenize", path, "--threads", 2)];
      const [theirs, ours] = commands.map((command) => measure(["sh", "-c", '"$@" > "$0"', tokensFile, ...command]));
      printRow(
        name,
        theirs.seconds.toFixed(2),
        ours.seconds.toFixed(2),
        (theirs.seconds / ours.seconds).toFixed(1),
        ours.megabytes.toFixed(0),
      );
    }
  },
  async train(data) {
    const printRow = startTable(
      "Tools",
      "Seconds",
      "Peak MB",
      "JWSAN similarity",
      "JWSAN association",
      "Pairs covered",
    );
    const [corpus, vectors] = [join(data, "kyoto.ja.txt"), join(scratch, "vectors.bin")];
    const settings = JSON.stringify({ ...settingsOf("skipgram:negative:100"), epochs: 5, threads: 2, seed: 1 });
    const pipelines = {
      umekomi: [umekomi("train", corpus, "-o", vectors, "--threads", 2, "--recipe", "word2vec")],
      "MeCab, then gensim": [
        mecab(IPADIC, "-Owakati", "-o", tokensFile, corpus),
        python("gensim_train.py", tokensFile, vectors, settings),
      ],
    };
    for (const [name, commands] of Object.entries(pipelines)) {
      const runs = commands.map(measure);
      const embedding = await load(vectors);
      const score = async (scoreColumn) =>
        (await evaluate(embedding, { similarity: join(data, "evaluation/jwsan-1400.csv"), scoreColumn })).similarity;
      const [similarity, association] = [await score("similarity"), await score("association")];
      const seconds = runs.reduce((sum, run) => sum + run.seconds, 0);
      printRow(
        name,
        seconds.toFixed(1),
        runs.at(-1).megabytes.toFixed(0),
        similarity.spearman.toFixed(3),
        association.spearman.toFixed(3),
        similarity.covered,
      );
    }
  },
};

await new Command("bench/japanese.js")
  .argument("<data>", "folder with kyoto.ja.txt, livedoor/ and evaluation/")
  .addArgument(new Argument("<part>").choices(Object.keys(parts)))
  .action((data, part) => {
    printMachine();
    return parts[part](data);
  })
  .parseAsync();
