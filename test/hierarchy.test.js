import { describe, expect, test } from "vitest";
import { buildGraph } from "../dist/graph/graph.js";
import { parseEdges, readEdgeSource } from "../dist/graph/reading/read-edges.js";
import { splitEdges } from "../dist/graph/split.js";
import { hierarchy as embed, evaluate, load, save } from "../dist/index.js";
import {
  ancestorsByWalking,
  dot,
  fixture,
  plainRanks,
  randomDag,
  rowsOf,
  scratch,
  umekomi,
  withCores,
} from "./support.js";

/** This file is about training for ancestors. */
const hierarchy = (edges, options) =>
  embed(edges, { objective: options?.undirected ? undefined : "ancestors", ...options });
const SETTINGS = { encoding: "utf-8", parentFirst: false };
const named = (names, pairs) =>
  Array.from({ length: pairs.length / 2 }, (_, at) => [names[pairs[2 * at]], names[pairs[2 * at + 1]]]);
const asTable = (edges) => edges.map((edge) => `${edge.join("\t")}\n`).join("");
const treeOf = (size, parentOf) =>
  Array.from({ length: size - 1 }, (_, index) => [`n${index + 1}`, `n${parentOf(index + 1)}`]);
const insideBall = (embedding) => rowsOf(embedding).every((point) => dot(point, point) < 1);

const readEdges = async (edges, settings) => parseEdges(await readEdgeSource(edges, settings), settings);

async function edgesIn(path, settings) {
  const { names, pairs } = await readEdges(path, { ...SETTINGS, ...settings });
  return named(names, pairs);
}

describe("reading edges", () => {
  test.each([
    ["spaces", "dog  mammal\nmammal animal\n"],
    ["weights", "dog\tmammal\t0,5\nmammal\tanimal\t1\n"],
    ["a title with a comma", "Animals, 2024\nHyponym,Hypernym\ndog,mammal\nmammal,animal"],
    ["a database's columns", "note,parent_id,id\nx,mammal,dog\ny,animal,mammal\nz,,animal\n"],
    ["an empty first column", ",dog,mammal\n,mammal,animal\n"],
    ["quoted paths", '"animal > mammal > dog",,\r\n'],
    ["paths without spaces", "animal>mammal\nanimal>mammal>dog"],
  ])("a file with %s gives the plain edges", async (_, text) => {
    expect((await edgesIn(scratch().file("edges", text))).sort()).toEqual([
      ["dog", "mammal"],
      ["mammal", "animal"],
    ]);
  });

  test("paths that end alike are named in full", async () => {
    expect(await edgesIn(fixture("inputs/paths.txt"))).toEqual([
      ["Lamps, desk", "Home"],
      ["Home>Other", "Home"],
      ["Toys>Other", "Toys"],
    ]);
  });

  test("names that differ only in case get a notice", async () => {
    const notices = [];
    await edgesIn(
      [
        ["dog", "Mammal"],
        ["mammal", "animal"],
      ],
      { onNotice: (message) => notices.push(message) },
    );
    expect(notices).toEqual([expect.stringMatching(/"Mammal" and "mammal"/)]);
  });

  test("a first line that may be a header gets a notice", async () => {
    const notices = [];
    await edgesIn(scratch().file("edges", "part,whole\na,b\nb,c\n"), { onNotice: (message) => notices.push(message) });
    expect(notices).toEqual([expect.stringContaining("no header"), expect.stringMatching(/Line 1.*"part".*header/)]);
  });

  test.each([
    ["a\tb\nb\tc\nc\ta\nd\ta\n", /cycle.*"a" → "b" → "c" → "a".*`undirected`/],
    ["a\tb\ndog\tis-a\tmammal\n", /column 3.*`childColumn`/],
    ["a\tb\nb\tc\nd\tc\ne,c\n", /line 4.*another separator/],
    ["A > > B\n", /line 1.*empty part/],
    ["child,parent\n", /no edges/],
    [asTable(treeOf(20000, (node) => node - 1)), /20,000 levels.*100,000,000 pairs/],
  ])("bad file %# is refused with its cause", async (text, message) => {
    await expect(hierarchy(scratch().file("edges", text))).rejects.toThrow(message);
  });
});

describe("training", () => {
  test.each([
    ["ten nodes", randomDag(10), 0.999],
    ["a star", treeOf(400, () => 0), 0.999],
    ["a binary tree", treeOf(511, (node) => (node - 1) >> 1), 0.999],
    ["a chain", treeOf(40, (node) => node - 1), 0.95],
    [
      "a forest",
      treeOf(600, (node) => node - 1 - ((node * 7) % Math.max(1, node % 20))).filter((_, index) => (index + 1) % 20),
      0.99,
    ],
    ["several parents", randomDag(600, 0.05), 0.98],
  ])("reconstructs %s by the ordinary formula", async (_, edges, leastMap) => {
    const { embedding, report } = await hierarchy(edges, { dim: 5 });
    const { map } = plainRanks(embedding, edges);
    expect(map).toBeGreaterThan(leastMap);
    expect(report.reconstruction.map).toBeCloseTo(map, 6);
  });

  test("fits a tree into two dimensions, where Euclidean space needs many", async () => {
    const map = async (options) => (await hierarchy(randomDag(400), options)).report.reconstruction.map;
    expect(await map({ dim: 2 })).toBeGreaterThan(0.99);
    expect(await map({ dim: 2, space: "euclidean" })).toBeLessThan(0.6);
    expect(await map({ dim: 50, space: "euclidean" })).toBeGreaterThan(0.95);
  });

  test("the published recipe learns from a random start", async () => {
    const map = async (epochs) =>
      (await hierarchy(randomDag(200), { recipe: "published", epochs })).report.reconstruction.map;
    expect(await map(0)).toBeLessThan(0.2);
    expect(await map(500)).toBeGreaterThan(0.8);
  });

  test("an undirected ring of cliques keeps neighbours together", async () => {
    const edges = Array.from({ length: 200 }, (_, node) =>
      [1, 2, 3].map((step) => [`n${node}`, `n${(node + step) % 200}`]),
    ).flat();
    expect((await hierarchy(edges, { undirected: true })).report.reconstruction).toMatchObject({
      edges: 1200,
      map: expect.closeTo(1, 1),
    });
  });

  test("a closure, repeats and self-pairs give the same points as direct edges", async () => {
    const edges = randomDag(150, 0.2);
    const closure = [...ancestorsByWalking(edges)].flatMap(([name, above]) =>
      [name, ...above].map((other) => [name, other]),
    );
    const points = async (given) => rowsOf((await hierarchy(given, { threads: 1, epochs: 30 })).embedding);
    expect(await points([...closure, ...closure].reverse())).toEqual(await points(edges));
  });

  test.each([{}, { recipe: "published" }, { undirected: true }])(
    "points stay in the ball on four threads at a wild rate: %o",
    async (options) => {
      const workers = withCores(4);
      const { embedding } = await hierarchy(randomDag(9000, 0.1), {
        ...options,
        threads: 4,
        lr: 1000,
        epochs: 25,
        dim: 8,
      });
      expect([insideBall(embedding), workers.length]).toEqual([true, 4]);
    },
  );

  test("an aborted signal ends it", async () => {
    await expect(hierarchy(randomDag(500), { epochs: 1e6, signal: AbortSignal.timeout(50) })).rejects.toThrow(
      /timeout/,
    );
  });
});

describe("link prediction", () => {
  test("trains on exactly what a run given only the training edges trains on", async () => {
    const edges = randomDag(400, 0.1);
    const options = { threads: 1, epochs: 100, seed: 3 };
    const graph = buildGraph(await readEdges(edges, SETTINGS), false);
    const { training, heldOut } = splitEdges(graph, 0.2, options.seed);
    const { embedding, report } = await hierarchy(edges, { ...options, holdOut: 0.2 });
    expect(rowsOf(embedding)).toEqual(rowsOf((await hierarchy(named(graph.names, training), options)).embedding));
    expect(training.length / 2 + heldOut.pairCount).toBe(graph.positives.pairCount);
    expect(report.linkPrediction.edges).toBe(heldOut.pairCount);
    expect(report.linkPrediction.map).toBeGreaterThan(0.7);
  });
});

describe("new nodes", () => {
  const edges = randomDag(500);
  const [old, added] = [edges.slice(0, 440), edges.slice(440)];

  test("are placed under their ancestors through the native file, and no old node moves", async () => {
    const path = scratch().file("old.safetensors");
    const { embedding: before } = await hierarchy(old);
    await save(before, path);
    const { embedding, report } = await hierarchy(added, { into: await load(path) });
    expect(report.added).toBe(added.length);
    expect(rowsOf(embedding).slice(0, before.size)).toEqual(rowsOf(before));
    expect(plainRanks(embedding, edges).map).toBeGreaterThan(0.98);
  });

  test("may stand above the old root", async () => {
    const { embedding } = await hierarchy(
      [
        ["n0", "top"],
        ["other", "top"],
      ],
      { into: (await hierarchy(old)).embedding },
    );
    expect(insideBall(embedding)).toBe(true);
    expect(embedding.isA("n7", "top")).toBeGreaterThan(0.5);
  });

  test("need the old edges where the file stores none", async () => {
    const path = scratch().file("old.vec");
    await save((await hierarchy(old)).embedding, path);
    const into = await load(path, { space: "poincare" });
    await expect(hierarchy(added, { into })).rejects.toThrow(/Give the old edges/);
    expect((await hierarchy(edges, { into })).report.reconstruction.map).toBeGreaterThan(0.98);
  });
});

test("entailment takes the best pair of senses with the right part of speech", async () => {
  const edges = [
    ["dog.n.01", "animal.n.01"],
    ["dog.n.02", "food.n.01"],
    ["cat.n.01", "animal.n.01"],
    ["animal.n.01", "thing.n.01"],
    ["food.n.01", "thing.n.01"],
  ];
  const table = "WORD1 WORD2 POS AVG_SCORE STD\ndog food N 5 1\nfood cat N 0 1\ndog cat V 3 1\n";
  const { entailment } = await evaluate((await hierarchy(edges)).embedding, {
    entailment: scratch().file("pairs", table),
  });
  expect(entailment).toMatchObject({ spearman: expect.closeTo(1, 9), covered: 2, total: 3 });
});

test("the commands train, score and query a hierarchy", () => {
  const { folder, file } = scratch();
  file("edges.tsv", "dog\tmammal\ncat\tmammal\nmammal\tanimal\nbird\tanimal\nowl\tbird\n");
  const run = (line) => JSON.parse(umekomi([...line.split(" "), "--json"], { cwd: folder }).stdout);
  const words = ([{ neighbors }]) => neighbors.map(({ word }) => word).sort();
  expect(
    umekomi(["hierarchy", "edges.tsv", "-o", "h.safetensors", "--objective", "ancestors"], { cwd: folder }).stdout,
  ).toMatch(/mean rank 1\.000, MAP 1\.0000/);
  run("convert h.safetensors h.vec");
  expect(run("evaluate h.vec --space poincare --reconstruction edges.tsv")[0].reconstruction).toMatchObject({
    map: 1,
    edges: 8,
  });
  expect(words(run("ancestors h.safetensors dog"))).toEqual(["animal", "mammal"]);
  expect(words(run("descendants h.safetensors mammal"))).toEqual(["cat", "dog"]);
  expect(run("is-a h.safetensors dog mammal").score).toBeGreaterThan(0.5);
  expect(run("is-a h.safetensors mammal dog").score).toBeLessThan(0.5);
  expect(run("distance h.safetensors owl animal").distance).toBeCloseTo(
    run("depth h.vec owl --space poincare").depth,
    9,
  );
  expect(words(run("ancestors h.vec dog"))).toEqual(["animal", "mammal"]);
  expect(umekomi(["ancestors", "h.vec", "dog", "--space", "euclidean"], { cwd: folder }).stderr).toMatch(
    /--space poincare/,
  );
});
