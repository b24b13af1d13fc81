// Expansion from a corpus alone, in a world where each word's true topic and place are known.
import { readFileSync } from "node:fs";
import { parquetReadObjects } from "hyparquet";
import { describe, expect, test, vi } from "vitest";
import * as browser from "../dist/browser/bundle.js";
import {
  added,
  convert,
  coverage,
  createTokenizer,
  Embedding,
  evaluate,
  expand,
  load,
  save,
  terms,
  tokenize,
  train,
} from "../dist/index.js";
import { invertSymmetric } from "../dist/math/symmetric.js";
import {
  asText,
  collect,
  cosine,
  dot,
  gaussians,
  linearView,
  mean,
  scratch,
  umekomi,
  uniform,
  withCores,
} from "./support.js";

const [TOPICS, WORDS, DIM] = [20, 40, 24];
const random = uniform(3);
const letters = (count) =>
  Array.from({ length: count }, () => "abcdefghijklmnopqrstuvwxyz"[Math.floor(random() * 26)]).join("");
const centres = Array.from({ length: TOPICS }, () => gaussians(DIM, random));
const topics = centres.map(() => Array.from({ length: WORDS }, () => letters(7)));
const topicOf = new Map(topics.flatMap((words, topic) => words.map((word) => [word, topic])));
const truth = Embedding.from(
  [...topicOf].map(([word, topic]) => [
    word,
    gaussians(DIM, random).map((noise, i) => centres[topic][i] + 0.5 * noise),
  ]),
);
const sentences = (count) =>
  Array.from({ length: count }, (_, line) =>
    Array.from({ length: 10 }, () => topics[line % TOPICS][Math.floor(random() ** 3 * WORDS)]),
  );
const hidden = topics.flatMap((words) => [words[1], words[12], words[20]]);
const keeping = (isKept, rename = (word) => word) =>
  Embedding.from(truth.words.filter(isKept).map((word) => [rename(word), truth.vector(word)]));
const base = keeping((word) => !hidden.includes(word));
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const text = [
  ...sentences(1500),
  [topics[4][0], topics[4][2], "hapax", topics[4][3]],
  [capital(topics[0][0]), "www.example.com", "12345678", "aaaaaaa", "=sum", topics[0][2]],
];
const { embedding, report } = await expand(base, { corpus: text });
const nearestTopic = (expanded, word) => topicOf.get(expanded.similar(word, { among: "base", top: 1 })[0].word);

describe("the corpus's words", () => {
  test("land in their topics, even one that occurs once, and the base's rows stay", () => {
    expect([...hidden, "hapax"].map((word) => nearestTopic(embedding, word))).toEqual([
      ...hidden.map((word) => topicOf.get(word)),
      4,
    ]);
    expect(base.words.map((word) => embedding.vector(word))).toEqual(base.words.map((word) => base.vector(word)));
    expect([embedding.count("hapax"), embedding.origin("hapax").donor]).toEqual([1, "the corpus"]);
  });

  test("leave out debris, and take another letter case for an alias", () => {
    expect(embedding.words.slice(base.size).toSorted()).toEqual([...hidden, "hapax", "=sum"].toSorted());
    expect(report.corpus).toEqual({ aliases: 1, terms: 0, leftOut: { words: 3, tokens: 3 } });
    expect(embedding.vector(capital(topics[0][0]))).toEqual(base.vector(topics[0][0]));
  });

  test("have a confidence near their centred cosine with the truth", () => {
    const unit = (vector) => [...vector].map((value) => value / Math.sqrt(dot(vector, vector)));
    const units = base.words.map((word) => unit(base.vector(word)));
    const centre = units[0].map((_, i) => mean(units.map((row) => row[i])));
    const centred = (from, word) => unit(from.vector(word)).map((value, i) => value - centre[i]);
    const errors = hidden.map(
      (word) => embedding.origin(word).confidence - cosine(centred(embedding, word), centred(truth, word)),
    );
    expect(Math.abs(mean(errors))).toBeLessThan(0.05);
  });

  test("are the same on any number of threads", async () => {
    const corpus = Array(200).fill(text).flat();
    const alone = await expand(base, { corpus, threads: 1 });
    const workers = withCores(3);
    const shared = await expand(base, { corpus });
    expect(workers.length).toBeGreaterThanOrEqual(3);
    for (const word of hidden)
      expect(cosine(alone.embedding.vector(word), shared.embedding.vector(word))).toBeCloseTo(1, 4);
  });

  test("are refused where the text says nothing of the base", async () => {
    const scrambled = Embedding.from(base.words.map((word) => [word, gaussians(DIM, random)]));
    await expect(expand(scrambled, { corpus: text })).rejects.toMatchObject({ code: "NO_BETTER_THAN_CHANCE" });
    await expect(expand(base, { corpus: ["nothing known here"] })).rejects.toMatchObject({ code: "TOO_FEW_WORDS" });
  });

  test("keep the vector of a donor that knows better", async () => {
    const both = await expand(base, [linearView(truth, DIM, 2)], { corpus: text, names: ["exact"] });
    expect(Math.min(...hidden.map((word) => cosine(both.embedding.vector(word), truth.vector(word))))).toBeGreaterThan(
      0.99,
    );
    expect([both.embedding.origin(hidden[0]).donor, nearestTopic(both.embedding, "hapax")]).toEqual(["exact", 4]);
  });

  test("from a subword donor have their own held-out row", async () => {
    const donor = await train(text, { dim: 16, sample: 0, minCount: 12, subwords: "2-3", buckets: 5000, threads: 1 });
    const { subwords } = (await expand(base, donor, { corpus: text })).report.donors[0];
    // Random letters tell nothing of a topic, which the donor's own words would not show.
    expect([subwords.added > 0, subwords.heldOut.confidence < 0.3]).toEqual([true, true]);
  });
});

describe("a second run", () => {
  test("improves added words and keeps their origin, and neither learns from them nor tests on them", async () => {
    const { file } = scratch();
    const first = await expand(base, { corpus: file("may.txt", asText([...sentences(300), [topics[7][0], "later"]])) });
    const more = [
      ...sentences(1500),
      ...sentences(30)
        .filter((_, line) => line % TOPICS === 9)
        .flatMap((line) => Array(20).fill([...line, "later"])),
    ];
    const second = await expand(first.embedding, { corpus: file("june.txt", asText(more)) });
    expect([
      nearestTopic(second.embedding, "later"),
      second.embedding.origin("later").donor,
      second.embedding.count("later"),
    ]).toEqual([9, "may.txt", 41]);
    expect(second.report.text.shared).toBe((await expand(base, { corpus: more })).report.text.shared);
  });

  test("with a donor counts only the base's own words as shared", async () => {
    const { report } = await expand(embedding, linearView(truth, DIM, 2));
    expect(report.donors[0].shared).toBe(base.size);
  });
});

describe("the base's spelling", () => {
  test("in lower case and with phrases is found, stored and overridden by options", async () => {
    const phrases = topics.map(([a, b]) => [`${a}_${b}`, truth.vector(a)]);
    const joined = Embedding.from([...truth.words.map((word) => [word, truth.vector(word)]), ...phrases]);
    const corpus = text.map((tokens) => capital(tokens.join(" ")));
    const found = (await expand(joined, { corpus })).embedding;
    expect(createTokenizer(found.textSettings)(capital(topics[2].slice(0, 2).join(" ")))).toEqual([phrases[2][0]]);
    expect((await expand(joined, { corpus, lowercase: false })).embedding.textSettings.lowercase).toBe(false);
  });

  test("of a base that was trained on ready tokens still splits prose", async () => {
    const trained = await train(
      text.slice(0, 1500).map((tokens) => tokens.join(" ")),
      { dim: 16, sample: 0, minCount: 1, threads: 1 },
    );
    const corpus = text.slice(0, 1501).map((tokens) => `${capital(tokens.join(", "))}.`);
    expect((await expand(trained, { corpus })).embedding.words.slice(trained.size)).toEqual(["hapax"]);
  });

  test("with masked digits takes numbers for aliases", async () => {
    const masked = keeping(Boolean, (word) => ({ [topics[0][39]]: "##", [topics[1][39]]: "####" })[word] ?? word);
    const found = (await expand(masked, { corpus: [...text, ["1999", topics[1][0]]] })).embedding;
    expect([found.words.includes("1999"), found.vector("1999")]).toEqual([false, masked.vector("####")]);
  });
});

describe("Japanese", async () => {
  const NAMES = {
    [topics[0][0]]: "美味しい",
    [topics[0][2]]: "食べる",
    [topics[1][0]]: "ます",
    [topics[1][2]]: "思う",
    [topics[1][3]]: "の",
  };
  const japaneseBase = keeping(
    (word) => !hidden.includes(word),
    (word) => NAMES[word] ?? word,
  );
  const WRITTEN = { ...NAMES, [topics[0][0]]: "おいしい", [topics[0][2]]: "食べました", [topics[5][1]]: "前田敦子" };
  const corpus = text.slice(0, 1500).map((tokens) => `${tokens.map((word) => WRITTEN[word] ?? word).join("の")}。`);
  const { embedding: expanded } = await expand(japaneseBase, { corpus });

  test("is read in base forms, with kana for kanji as aliases and names kept whole", async () => {
    const { file } = scratch();
    await save(expanded, file("ja.safetensors"));
    const vectors = await load(file("ja.safetensors"));
    const tokens = ["前田敦子", "の", "美味しい", "食べる", "た"];
    expect(await collect(tokenize(["前田敦子のおいしい食べた"], { vectors }))).toEqual([tokens]);
    expect(
      umekomi(["tokenize", "--vectors", file("ja.safetensors")], { input: "前田敦子のおいしい食べた\n" }).stdout,
    ).toBe(`${tokens.join(" ")}\n`);
    expect([vectors.words.includes("おいしい"), nearestTopic(vectors, "前田敦子")]).toEqual([false, 5]);
    expect((await coverage(["おいしい"], vectors)).embeddings[0].missing.words).toBe(0);
  });

  test("has the same mean in a browser", async () => {
    const { file } = scratch();
    await save(expanded, file("ja.safetensors"));
    vi.stubGlobal("crossOriginIsolated", false);
    const page = await browser.load(readFileSync(file("ja.safetensors")));
    expect(page.meanVector("前田敦子、おいしい。食べて")).toEqual(expanded.meanVector("前田敦子、おいしい。食べて"));
  });

  test("terms are the names that recur whole", async () => {
    const lines = [
      "前田敦子さんが歌った。",
      "AKB48の前田敦子が来た。",
      "Android 4と新しい映画を見た。",
      "亀梨和也 倖田來未",
    ].flatMap((line) => Array(6).fill(line));
    expect((await terms(lines)).map(({ word, count }) => [word, count])).toEqual([
      ["前田敦子", 12],
      ["AKB48", 6],
    ]);
  });
});

describe("added words", () => {
  const byCosine = (word, isKept) =>
    embedding.words
      .filter((other) => other !== word && isKept(other))
      .sort((a, b) => embedding.similarity(word, b) - embedding.similarity(word, a))
      .slice(0, 10);

  test.each([
    ["all", () => true],
    ["base", (word) => !embedding.origin(word)],
    ["added", (word) => embedding.origin(word)],
  ])("are marked, and among %s gives the exact list", async (among, isKept) => {
    const words = topics.slice(0, 7).map(([word]) => word);
    const lists = await embedding.similarBatch(words, { among });
    expect(lists.map((list) => list.map(({ word, added }) => [word, added]))).toEqual(
      words.map((word) => byCosine(word, isKept).map((other) => [other, embedding.origin(other) && true])),
    );
    expect(words.map((word) => embedding.similar(word, { among }))).toEqual(lists);
  });

  test("take fewer places in a base word's list than their cosines would give them", () => {
    const places = (among) =>
      base.words.flatMap((word) => embedding.similar(word, { among })).filter(({ added }) => added).length;
    expect(places("auto")).toBeLessThan(places("all"));
  });

  test("are listed by count, also for a spreadsheet", async () => {
    const [first] = await added(embedding, { neighbors: 1 });
    expect([first.count, topicOf.get(first.neighbors[0].word)]).toEqual([
      Math.max(...hidden.map((word) => embedding.count(word))),
      topicOf.get(first.word),
    ]);
    const path = scratch().file("expanded.safetensors");
    await save(embedding, path);
    expect(umekomi(["added", path, "--csv"]).stdout).toMatch(/^word,count,confidence,donor,nearest\n.*"'=sum",1,/s);
  });

  test("outlast a limit on request, and Parquet has their origin", async () => {
    const { file } = scratch();
    await save(embedding, file("all.safetensors"));
    await convert(file("all.safetensors"), file("small.parquet"), { limit: 5, keepAdded: true });
    const small = await load(file("small.parquet"));
    expect([small.words, small.origin("hapax")]).toEqual([
      [...base.words.slice(0, 5), ...embedding.words.slice(base.size)],
      embedding.origin("hapax"),
    ]);
    const rows = await parquetReadObjects({ file: new Uint8Array(readFileSync(file("small.parquet"))).buffer });
    expect(rows.slice(4, 6)).toMatchObject([{ origin: "", confidence: 1 }, { origin: "the corpus" }]);
  });

  test("as a donor's keep their doubt", async () => {
    const { embedding: again } = await expand(base, embedding);
    expect(again.origin("hapax").confidence).toBeLessThanOrEqual(embedding.origin("hapax").confidence);
  });

  test("training goes on through the aliases", async () => {
    const [alias, word] = [capital(topics[0][0]), topics[0][0]];
    const trained = await train(Array(50).fill([alias, topics[9][0]]), { from: embedding, sample: 0, threads: 1 });
    expect([trained.words, trained.count(word)]).toEqual([embedding.words, 50]);
  });

  test("aliases become rows on request", async () => {
    const path = scratch().file("copies.vec");
    await save(embedding, path, { copyAliases: true });
    const copies = await load(path);
    expect([copies.words.at(-1), copies.vector(copies.words.at(-1))]).toEqual([
      capital(topics[0][0]),
      base.vector(topics[0][0]),
    ]);
  });

  test("alone make the gain in a classification, since the base gets other letter cases too", async () => {
    const records = sentences(100).map((tokens, line) =>
      JSON.stringify({ text: tokens.map(capital).join(" "), label: `c${line % TOPICS}` }),
    );
    const { classification } = await evaluate(truth, {
      classify: scratch().file("labelled.jsonl", records.join("\n")),
    });
    expect(classification.coverage).toBe(1);
  });
});

test("the command ends in plain words", async () => {
  const { file } = scratch();
  await save(base, file("base.vec"));
  const { stdout } = umekomi([
    "expand",
    file("base.vec"),
    "--corpus",
    file("text.txt", asText(text)),
    "-o",
    file("out.safetensors"),
  ]);
  expect(stdout).toMatch(/Added 62 words in all\..*Coverage of the corpus.*seen 20 times or more: \d+ in 100\./s);
});

test("the inverse by halves, times the matrix, is the identity", () => {
  const size = 131;
  const rows = Array.from({ length: size }, () => gaussians(2 * size, random));
  const matrix = rows.map((a) => rows.map((b) => dot(a, b)));
  const inverse = invertSymmetric(Float32Array.from(matrix.flat()));
  const errors = matrix.flatMap((row, i) =>
    matrix.map((_, j) => Math.abs(dot(row, inverse.subarray(j * size, (j + 1) * size)) - Number(i === j))),
  );
  expect(Math.max(...errors)).toBeLessThan(1e-4);
});
