import { describe, expect, test } from "vitest";
import { evaluate, hierarchy, load, save, train } from "../dist/index.js";
import {
  ancestorsByWalking,
  ballDistance,
  fixture,
  mean,
  randomDag,
  rowsOf,
  scratch,
  umekomi,
  uniform,
} from "./support.js";

const treeOf = (size, parentOf, random = uniform(3)) =>
  Array.from({ length: size - 1 }, (_, index) => [
    `n${index + 1}`,
    `n${parentOf(index + 1, (limit) => Math.floor(random() * limit))}`,
  ]);

/** By comparing all pairs. */
function plainScores(embedding, edges) {
  const links = new Map(embedding.words.map((word) => [word, []]));
  for (const [a, b] of edges) {
    links.get(a).push(b);
    links.get(b).push(a);
  }
  const points = rowsOf(embedding);
  const scores = embedding.words.map((word, row) => {
    const hops = new Map([[word, 0]]);
    for (const [node, count] of hops)
      for (const next of links.get(node)) if (!hops.has(next)) hops.set(next, count + 1);
    const nearest = embedding.words
      .map((other, at) => [ballDistance(points[row], points[at]), hops.get(other)])
      .sort((a, b) => a[0] - b[0])
      .slice(1)
      .map(([, count]) => count);
    const ten = [...hops.values()].slice(1, 11);
    const places = nearest.flatMap((count, place) => (count === 1 ? place + 1 : []));
    return [
      mean(places.map((place, found) => (found + 1) / place)),
      mean(nearest.slice(0, ten.length).map((count) => Number(count <= ten.at(-1)))),
    ];
  });
  return { linkMap: mean(scores.map(([map]) => map)), tenNearest: mean(scores.map(([, right]) => right)) };
}

test.each([
  ["a random tree", treeOf(500, (node, below) => below(node))],
  ["a wide tree", treeOf(600, (node, below) => below(Math.min(node, 3)))],
  ["a deep tree", treeOf(500, (node, below) => Math.max(0, node - 1 - below(5)))],
  ["a chain", treeOf(300, (node) => node - 1)],
  ["a chain of hubs", treeOf(600, (node, below) => (node < 60 ? node - 1 : below(60)))],
  [
    "a forest of small trees",
    treeOf(400, (node, below) => node - 1 - below(node % 8)).filter((_, index) => (index + 1) % 8),
  ],
])("in %s, the nearest points are the nearest nodes, as the report says", async (_, edges) => {
  const { embedding, report } = await hierarchy(edges);
  const { linkMap, tenNearest } = plainScores(embedding, edges);
  expect(Math.min(linkMap, tenNearest)).toBeGreaterThan(0.98);
  expect(report.reconstruction).toMatchObject({
    of: "links",
    map: expect.closeTo(linkMap, 6),
    tenNearest: expect.closeTo(tenNearest, 6),
  });
  expect(edges.filter(([child, parent]) => embedding.depth(child) <= embedding.depth(parent))).toEqual([]);
});

test.each([2, 3, 5, 50])("a tree fits into %i dimensions", async (dim) => {
  const edges = randomDag(300);
  expect(plainScores((await hierarchy(edges, { dim })).embedding, edges).linkMap).toBeGreaterThan(0.97);
});

test("points on a line in the order of a chain have a correlation of 1 and no distortion", async () => {
  const { file } = scratch();
  const points = await load(file("line.vec", "4 2\na 0 0\nb 3 0\nc 6 0\nd 9 0\n"));
  const { reconstruction } = await evaluate(points, { reconstruction: file("edges", "b\ta\nc\tb\nd\tc\n") });
  expect(reconstruction).toMatchObject({
    linkMap: 1,
    tenNearest: 1,
    correlation: expect.closeTo(1, 9),
    distortion: expect.closeTo(0, 9),
  });
});

describe("new nodes", () => {
  test("take their place among the old ones, which do not move", async () => {
    const [edges, path] = [randomDag(500), scratch().file("old.safetensors")];
    const { embedding: before } = await hierarchy(edges.slice(0, 400));
    await save(before, path);
    const { embedding } = await hierarchy([...edges.slice(400), ["n0", "top"], ["x", "y"]], { into: await load(path) });
    expect(rowsOf(embedding).slice(0, before.size)).toEqual(rowsOf(before));
    expect(Math.min(...Object.values(plainScores(embedding, [...edges, ["n0", "top"], ["x", "y"]])))).toBeGreaterThan(
      0.98,
    );
    await expect(hierarchy(edges, { into: before, objective: "ancestors" })).rejects.toThrow(
      /has the objective distances/,
    );
  });

  test("can go on far below the deepest old node", async () => {
    const edges = treeOf(30, (node) => node - 1);
    const { embedding } = await hierarchy(edges.slice(10), { into: (await hierarchy(edges.slice(0, 10))).embedding });
    expect(plainScores(embedding, edges).linkMap).toBeGreaterThan(0.95);
  });
});

describe.each(["distances", "ancestors"])("with the objective %s", (objective) => {
  const edges = randomDag(150, 0.2);
  const truth = ancestorsByWalking(edges);

  test("ancestors and descendants are exact and in order, and is-a agrees", async () => {
    const { embedding } = await hierarchy(edges, { objective, epochs: 2 });
    for (const [name, above] of truth) {
      const found = embedding.ancestors(name).map(({ word }) => word);
      expect(new Set(found)).toEqual(above);
      expect(
        found.filter((word, place) => found.slice(0, place).some((earlier) => truth.get(word).has(earlier))),
      ).toEqual([]);
      expect(new Set(embedding.words.filter((other) => other !== name && embedding.isA(name, other) > 0.5))).toEqual(
        above,
      );
      expect(
        embedding
          .descendants(name)
          .map(({ word }) => word)
          .sort(),
      ).toEqual([...truth.keys()].filter((other) => truth.get(other).has(name)).sort());
    }
  });

  test.each(["m.vec", "m.npy", "m.parquet"])(
    "%s, which has no edges, answers is-a only if its points can",
    async (name) => {
      const path = scratch().file(name);
      await save((await hierarchy(randomDag(20), { objective })).embedding, path);
      const isA = () => load(path).then((embedding) => embedding.isA("n5", "n0"));
      if (objective === "ancestors") expect(await isA()).toBeGreaterThan(0.5);
      else await expect(isA()).rejects.toMatchObject({ code: "NO_HIERARCHY" });
    },
  );
});

describe("queries", () => {
  const text =
    "poodle.n.01\tdog.n.01\ndog.n.01\tAnimal\ndog.n.03\tperson\ncat.n.01\tAnimal\nbig_cat\tcat.n.01\nbank.n.02\tperson\nbank.n.03\tperson\n";
  function saved() {
    const { file } = scratch();
    umekomi(["hierarchy", file("edges", text), "-o", file("h.safetensors")]);
    return file("h.safetensors");
  }

  test("find paths and common ancestors, by names in any case and without their sense", async () => {
    const embedding = await load(saved());
    expect(embedding.path("Poodle", "big cat")).toEqual(["poodle.n.01", "dog.n.01", "Animal", "cat.n.01", "big_cat"]);
    expect(["cat", "dog", "person"].map((name) => embedding.commonAncestor("poodle", name))).toEqual([
      "Animal",
      "dog.n.01",
      undefined,
    ]);
    expect(embedding.path("poodle", "person")).toEqual([]);
    expect(() => embedding.ancestors("bank")).toThrow(/names 2 nodes.*"bank.n.02", "bank.n.03"/);
  });

  test("keep the ancestors of a node whose parent was not read", async () => {
    expect((await load(saved(), { words: ["poodle.n.01", "Animal"] })).ancestors("poodle")).toMatchObject([
      { word: "Animal" },
    ]);
  });

  test("the commands say which sense they take, and is-a answers every pair of its input", () => {
    const path = saved();
    expect(umekomi(["common-ancestor", path, "dog", "cat"])).toMatchObject({
      stdout: "Animal\n",
      stderr: expect.stringMatching(/taken as "dog.n.01".*"dog.n.03"/),
    });
    const answers = JSON.parse(
      umekomi(["is-a", path, "--json"], { input: "poodle\tanimal\r\n\r\nanimal\tpoodle\nyeti\tanimal" }).stdout,
    );
    expect(answers.map(({ words, score }) => [...words, score > 0.5])).toEqual([
      ["poodle", "animal", true],
      ["animal", "poodle", false],
      ["yeti", "animal", false],
    ]);
  });

  test("word vectors and networks say that they know no hierarchy", async () => {
    const path = scratch().file("words.safetensors");
    await save(await train(fixture("version-1/corpus.txt"), { space: "poincare", dim: 3, epochs: 1 }), path);
    const vectors = await load(path);
    const [a, b] = vectors.words;
    for (const ask of [() => vectors.isA(a, b), () => vectors.ancestors(a), () => vectors.depth(a)])
      expect(ask).toThrow(/word vectors.*relations/);
    const { embedding } = await hierarchy(randomDag(20), { undirected: true });
    expect(() => embedding.ancestors("n3")).toThrow(/no direction/);
    expect(embedding.path("n1", "n0")).toEqual(["n1", "n0"]);
  });
});
