// The figures of expand, align and compare. Vectors that it trains are kept in the cache folder.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { dealFolds } from "../dist/evaluate/classify.js";
import {
  align,
  compare,
  createTokenizer,
  documents,
  Embedding,
  evaluate,
  expand,
  hierarchy,
  load,
  save,
  train,
} from "../dist/index.js";
import { Random } from "../dist/math/random.js";
import { measure, printMachine, python, scratch, startTable, umekomi } from "./process.js";

const program = new Command("bench/expand.js")
  .argument("<data>", "folder with enwiki.txt, kyoto.ja.txt, livedoor/, chive-20k.bin, glove.bin and hierarchies/")
  .option("--cache <folder>", "where trained vectors are kept", scratch)
  .option("--only <parts...>", "precision, classify, speed, drift, dictionary, leaves")
  .parse();
const { cache, only } = program.opts();
const data = (name) => join(program.args[0], name);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const without = (embedding, hidden) =>
  Embedding.from(
    embedding.words.filter((word) => !hidden.has(word)).map((word) => [word, embedding.vector(word)]),
    { space: embedding.space },
  );
const sampleOf = (items, count) => Array.from(new Random(5).sample(items.length, count), (place) => items[place]);

async function trained(name, corpus, options) {
  const path = join(cache, `${name}.safetensors`);
  mkdirSync(cache, { recursive: true });
  if (!existsSync(path)) await save(await train(corpus, { recipe: "word2vec", ...options }), path);
  return load(path);
}

const enwiki = () => trained("enwiki", data("enwiki.txt"));
const kyoto = () => trained("kyoto", data("kyoto.ja.txt"), { lemma: true });
const news = () => trained("news", data("livedoor"), { skipLines: 2, lemma: true });
const [chive, glove] = ["chive-20k.bin", "glove.bin"].map((name) => () => load(data(name)));

async function saved(name, embedding) {
  await save(embedding, join(scratch, name));
  return join(scratch, name);
}

/** The held-out words are taken out of the base, so that this does not rest on expand's own report. */
async function precision() {
  const methods = ["auto", "mse", "ridge", "cosine", "procrustes", "whitened", "local"];
  const printRow = startTable("P@10", ...methods, "auto, 5 bags", "TranslationMatrix", "auto / mse");
  for (const [name, getBase, getDonor] of [
    ["GloVe into enwiki", enwiki, glove],
    ["livedoor into chiVe", chive, news],
    ["livedoor into Kyoto", kyoto, news],
  ]) {
    const [base, donor] = [await getBase(), await getDonor()];
    const heldOut = sampleOf(
      base.words.filter((word) => donor.vocabulary.find(word) !== undefined),
      2000,
    );
    const rest = without(base, new Set(heldOut));
    const scores = [];
    for (const options of [...methods.map((method) => ({ method })), { bags: 5 }]) {
      const { embedding } = await expand(rest, donor, options);
      const found = await base.similarBatch(heldOut.map((word) => embedding.vector(word)));
      scores.push(mean(found.map((near, index) => Number(near.some(({ word }) => word === heldOut[index])))));
    }
    writeFileSync(join(scratch, "held-out.json"), JSON.stringify(heldOut));
    const files = [await saved("base.bin", base), await saved("donor.bin", donor), join(scratch, "held-out.json")];
    scores.push(JSON.parse(measure(python("expand_peers.py", "translation", ...files)).stdout));
    printRow(name, ...scores.map((score) => score.toFixed(3)), (scores[0] / scores[1]).toFixed(2));
  }
}

async function classify() {
  const articles = [];
  for await (const article of documents(data("livedoor"), { skipLines: 2 })) articles.push(article);
  const [base, [seen, unseen]] = [
    await chive(),
    [0, 1].map((half) => articles.filter((_, index) => index % 2 === half)),
  ];
  const topical = { lemma: true, window: 15, epochs: 10, minCount: 2, sample: 1e-4 };
  const texts = (list) => list.map(({ text }) => text.replaceAll("\n", " "));
  const donors = [
    ["defaults", await news(), articles],
    ["topical", await trained("topical", data("livedoor"), { skipLines: 2, ...topical }), articles],
    [
      "topical, on other articles",
      await trained(
        "half",
        seen.map(({ text }) => text),
        topical,
      ),
      unseen,
    ],
  ];
  const printRow = startTable(
    "Donor",
    "Documents",
    "Skip",
    "Random",
    "Expanded",
    "Gain (95%)",
    "scikit-learn, expanded",
  );
  for (const [name, donor, tested] of donors) {
    const { embedding } = await expand(base, donor);
    for (const [part, cut] of [
      ["titles", ({ text }) => text.split("\n")[0]],
      ["articles", (article) => texts([article])[0]],
    ]) {
      const path = join(scratch, "documents.jsonl");
      writeFileSync(
        path,
        tested.map((article) => JSON.stringify({ label: article.label, text: cut(article) })).join("\n"),
      );
      const [before, after] = (await evaluate([base, embedding], { classify: path, lemma: true })).map(
        ({ classification }) => classification,
      );
      const { mean: gain, low, high } = after.difference;
      const points = (share) => (100 * share).toFixed(1);
      const peer = name === "defaults" ? points(byScikitLearn(embedding, donor, tested, cut)) : "";
      printRow(
        name,
        part,
        ...[before, before.randomUnknown, after].map(({ accuracy }) => points(accuracy)),
        `${points(gain)} (${points(low)} to ${points(high)})`,
        peer,
      );
    }
  }
}

function byScikitLearn(embedding, { textSettings }, articles, cut) {
  const tokenize = createTokenizer(textSettings);
  const names = [...new Set(articles.map(({ label }) => label))].sort();
  const labels = articles.map(({ label }) => names.indexOf(label));
  const features = articles.map((article) => [...embedding.meanVector(tokenize(cut(article)))]);
  writeFileSync(
    join(scratch, "features.json"),
    JSON.stringify({ features, labels, folds: [...dealFolds(labels, 5, 1)] }),
  );
  return JSON.parse(measure(python("expand_peers.py", "classify", join(scratch, "features.json"))).stdout);
}

async function speed() {
  const printRow = startTable("expand", "Files", "umekomi", "gensim and NumPy", "Ratio", "Peak MB", "Allowed MB");
  for (const [name, getBase, getDonor] of [
    ["GloVe into enwiki", enwiki, glove],
    ["enwiki into GloVe", glove, enwiki],
    ["livedoor into chiVe", chive, news],
  ]) {
    const sizes = {};
    for (const kind of ["bin", "vec"]) {
      const [base, donor, output] = [
        await saved(`base.${kind}`, await getBase()),
        await saved(`donor.${kind}`, await getDonor()),
        join(scratch, `out.${kind}`),
      ];
      const [ours, theirs] = [
        umekomi("expand", base, donor, "-o", output),
        python("gensim_expand.py", base, donor, output),
      ].map(measure);
      sizes.allowed ??= (1.2 * (statSync(donor).size + statSync(output).size)) / 1e6 + 200;
      printRow(
        name,
        kind,
        ...[ours, theirs].map(({ seconds }) => `${seconds.toFixed(1)} s`),
        (theirs.seconds / ours.seconds).toFixed(1),
        ours.megabytes.toFixed(0),
        sizes.allowed.toFixed(0),
      );
    }
  }
}

async function drift() {
  const lines = readFileSync(data("enwiki.txt"), "utf8").split("\n");
  const swapped = sampleOf((await enwiki()).words.slice(200, 10000), 20);
  const partner = new Map(swapped.map((word, index) => [word, swapped[index ^ 1]]));
  const [first, second] = [lines.slice(0, lines.length / 2), lines.slice(lines.length / 2)];
  const changed = second.map((line) => line.replace(/\S+/g, (word) => partner.get(word) ?? word));
  const { changed: top, ...overall } = await compare(
    await trained("first-half", first),
    await trained("second-half", changed),
  );
  console.log(`Swapped words in the top 30: ${top.filter(({ word }) => partner.has(word)).length} of 20.`, overall);
}

async function dictionary() {
  const entries = new TextDecoder("euc-jp").decode(readFileSync("/usr/share/edict/edict")).split("\n");
  const pairs = entries.flatMap((entry) => {
    const glosses = entry
      .split("/")
      .slice(1)
      .map((gloss) =>
        gloss
          .replace(/\([^)]*\)/g, "")
          .trim()
          .replace(/^to /, "")
          .toLowerCase(),
      );
    return [...new Set(glosses)].filter((gloss) => /^[a-z]+$/.test(gloss)).map((gloss) => [gloss, entry.split(" ")[0]]);
  });
  const printRow = startTable("English to Japanese", "Pairs", "Method", "Rounds", "P@1, cosine", "P@1, CSLS");
  for (const [name, getSource, getTarget] of [
    ["GloVe to chiVe", glove, chive],
    ["enwiki to Kyoto", enwiki, kyoto],
  ]) {
    const { report } = await align(await getSource(), await getTarget(), { dictionary: pairs });
    printRow(
      name,
      report.pairs,
      report.method,
      report.refinement.rounds,
      report.heldOut.precisionAt1.toFixed(3),
      report.csls.precisionAt1.toFixed(3),
    );
  }
}

/** Leaves are taken out of the hierarchy before it is embedded, and come back from GloVe. */
async function leaves() {
  const donor = await glove();
  const closure = readFileSync(data("hierarchies/noun_closure.tsv"), "utf8").trim().split("\n");
  const edges = closure.map((line) => line.split("\t").map((name) => name.replace(/\.n\.01$/, "")));
  const inner = new Set(edges.map(([, ancestor]) => ancestor));
  const hidden = new Set(
    sampleOf(
      [...new Set(edges.map(([child]) => child))].filter((name) => !inner.has(name) && donor.has(name)),
      1000,
    ),
  );
  const { embedding: tree } = await hierarchy(edges.filter(([child]) => !hidden.has(child)));
  const [ancestors, sizes] = [new Map(tree.words.concat([...hidden]).map((name) => [name, new Set()])), new Map()];
  for (const [child, ancestor] of edges) {
    ancestors.get(child).add(ancestor);
    sizes.set(ancestor, (sizes.get(ancestor) ?? 0) + 1);
  }
  // Broad classes are those of 1,000 to 15,000 nouns: animal, plant, person, artifact, act and the like.
  const broad = [...sizes.keys()].filter((name) => sizes.get(name) >= 1000 && sizes.get(name) <= 15000);
  const tested = [...hidden].filter((word) => broad.some((name) => ancestors.get(word).has(name)));
  const share = (guess) => mean(tested.map((word) => Number(ancestors.get(word).has(guess(word))))).toFixed(3);
  console.log(
    `Always the largest broad class: ${Math.max(...broad.map((name) => share(() => name)))}, on ${tested.length} leaves.`,
  );
  for (const method of ["auto", "mse", "local"]) {
    const { embedding, report } = await expand(tree, donor, { method });
    const likeliest = (word) =>
      broad.reduce((best, name) => (embedding.isA(word, name) > embedding.isA(word, best) ? name : best));
    console.log(
      `${method} (${report.donors[0].method}): the likeliest broad class is a true ancestor for ${share(likeliest)}.`,
    );
  }
}

printMachine();
for (const [name, part] of Object.entries({ precision, classify, speed, drift, dictionary, leaves })) {
  if (only && !only.includes(name)) continue;
  await part();
  console.log();
}
