import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildGraph } from "../dist/graph/graph.js";
import { GraphArena, NO_NODE } from "../dist/graph/kernel.js";
import { NodeLists } from "../dist/graph/node-lists.js";
import { rankEdges } from "../dist/graph/ranking.js";
import { Embedding, hierarchy } from "../dist/index.js";
import { Pool } from "../dist/runtime/pool.js";
import { ancestorsByWalking, ballDistance, dot, gaussians, plainRanks, randomDag, uniform } from "./support.js";

const DISTANCES = { poincare: ballDistance, euclidean: (u, v) => Math.hypot(...u.map((value, i) => value - v[i])) };

function graphOf(edges, undirected = false) {
  const names = [...new Set(edges.flat())];
  return buildGraph({ source: "test", names, pairs: edges.flat().map((name) => names.indexOf(name)) }, undirected);
}

function randomPoint(dim, random, mostRadius) {
  const direction = gaussians(dim, random);
  const scale = Math.tanh((random() * mostRadius) / 2) / Math.hypot(...direction);
  return direction.map((value) => value * scale);
}

describe("one step for node 0, with positives 1 and 2 among six nodes", () => {
  function setUp(space, dim, sharpness) {
    const sampling = {
      hardNegativeCount: 3,
      candidateCount: 2000,
      uniformCount: 0,
      sharpness,
      urgent: false,
      anchored: false,
    };
    const tables = {
      positives: NodeLists.fromPairs(6, [0, 1, 0, 2]).table,
      links: new NodeLists(6).table,
      parents: new Uint32Array(6).fill(NO_NODE),
      frozen: new Uint8Array(6),
      spacings: new Float64Array(6).fill(1),
      queries: Uint32Array.of(0),
    };
    const arena = new GraphArena(
      { hyperbolic: space === "poincare", nodeCount: 6, dim, longestList: 2, threadCount: 1, sampling },
      tables,
    );
    const random = uniform(dim);
    const points = Array.from({ length: 6 }, () => randomPoint(dim, random, 5));
    for (const [node, point] of points.entries()) arena.point(node).set(point);
    arena.kernel.settlePoints();
    const distance = (node) => DISTANCES[space](points[0], points[node]);
    const odds = (positive) =>
      [3, 4, 5].reduce((sum, other) => sum + Math.exp(sharpness * (distance(positive) - distance(other))), 0);
    const loss = () => (Math.log(1 + odds(1)) + Math.log(1 + odds(2))) / sharpness;
    const gradient = (point) =>
      point.map((value, i) => {
        const [above, below] = [1e-7, -1e-7].map((change) => {
          point[i] = value + change;
          return loss();
        });
        point[i] = value;
        return (above - below) / 2e-7;
      });
    return { arena, points, loss, gradient };
  }
  const shapes = [fc.integer({ min: 2, max: 11 }), fc.constantFrom(1, 2, 4)];

  test.each(["poincare", "euclidean"])("follows the Riemannian gradient by finite differences in %s space", (space) => {
    fc.assert(
      fc.property(...shapes, (dim, sharpness) => {
        const { arena, points, gradient } = setUp(space, dim, sharpness);
        const rate = 1e-6;
        arena.kernel.trainQueries(0, 1, rate);
        for (const [node, point] of points.entries()) {
          const inverseMetric = space === "poincare" ? (1 - dot(point, point)) ** 2 / 4 : 1;
          for (const [i, slope] of gradient(point).entries()) {
            expect((point[i] - arena.point(node)[i]) / rate).toBeCloseTo(inverseMetric * slope, 3);
          }
        }
      }),
    );
  });

  test("goes along a geodesic, for the length of rate times the gradient", () => {
    const { arena, points, gradient } = setUp("poincare", 5, 1);
    const expected = (0.4 * Math.hypot(...gradient(points[1])) * (1 - dot(points[1], points[1]))) / 2;
    arena.kernel.trainQueries(0, 1, 0.4);
    expect(ballDistance(points[1], [...arena.point(1)])).toBeCloseTo(expected, 4);
  });

  test("of the subtree optimiser moves each radius and each direction against its finite differences", () => {
    fc.assert(
      fc.property(...shapes, (dim, sharpness) => {
        const { arena, points, gradient } = setUp("poincare", dim, sharpness);
        arena.kernel.trainQueries(0, 1, 0);
        arena.kernel.moveSubtrees(1e-5, 1);
        for (const [node, point] of points.entries()) {
          const split = (vector) => {
            const outward = dot(vector, point) / dot(point, point);
            return { outward, sideways: vector.map((value, i) => value - outward * point[i]) };
          };
          const slope = split(gradient(point));
          const step = split(point.map((value, i) => arena.point(node)[i] - value));
          if (Math.abs(slope.outward) > 0.05 && dot(point, point) > 1e-3)
            expect(step.outward * slope.outward).toBeLessThan(0);
          const sizes = Math.hypot(...step.sideways) * Math.hypot(...slope.sideways);
          if (Math.hypot(...slope.sideways) > 0.05)
            expect(dot(step.sideways, slope.sideways) / sizes).toBeCloseTo(-1, 2);
        }
      }),
    );
  });
});

describe("ranking", () => {
  async function expectPlainRanks(embedding, edges) {
    const { meanRank, map } = await Pool.use(2, undefined, (pool) => rankEdges(embedding, graphOf(edges), pool));
    const expected = plainRanks(embedding, edges, DISTANCES[embedding.space]);
    expect({ meanRank, map }).toEqual({
      meanRank: expect.closeTo(expected.meanRank, 9),
      map: expect.closeTo(expected.map, 9),
    });
  }

  test("equals comparing all pairs, for random points", async () => {
    const shapes = [
      fc.integer({ min: 2, max: 120 }),
      fc.integer({ min: 1, max: 7 }),
      fc.constantFrom("poincare", "euclidean"),
    ];
    await fc.assert(
      fc.asyncProperty(...shapes, async (size, dim, space) => {
        const random = uniform(size);
        const edges = randomDag(size, 0.3, size);
        await expectPlainRanks(
          Embedding.from(
            [...new Set(edges.flat())].map((name) => [name, randomPoint(dim, random, 12)]),
            { space },
          ),
          edges,
        );
      }),
    );
  });

  test("equals comparing all pairs, for trained points near the rim", async () => {
    const edges = randomDag(700, 0.2, 4);
    for (const dim of [2, 6])
      await expectPlainRanks((await hierarchy(edges, { dim, epochs: 20, objective: "ancestors" })).embedding, edges);
  });

  test("counts ties against the embedding", async () => {
    const edges = [
      ["a", "root"],
      ["b", "root"],
      ["c", "root"],
    ];
    const heap = Embedding.from(
      ["a", "b", "c", "root"].map((name) => [name, [0.1, 0.2]]),
      { space: "poincare" },
    );
    expect(await Pool.use(1, undefined, (pool) => rankEdges(heap, graphOf(edges), pool))).toMatchObject({
      meanRank: 3,
      map: 1 / 3,
    });
  });
});

test("a graph has the ancestors that a walk finds, whether its edges are direct, closed or shuffled", () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 60 }), fc.nat(), (size, seed) => {
      const edges = randomDag(size, 0.6, seed % 1000);
      const ancestors = ancestorsByWalking(edges);
      const graph = graphOf(edges);
      for (const [node, name] of graph.names.entries()) {
        expect(Array.from(graph.positives.of(node), (other) => graph.names[other]).sort()).toEqual(
          [...ancestors.get(name)].sort(),
        );
      }
      const closed = graphOf(
        [...ancestors].flatMap(([name, above]) => [...above].map((other) => [name, other])).reverse(),
      );
      const shape = ({ names, pairs, parents, positives }) => [names, pairs, parents, positives.table];
      expect(shape(closed)).toEqual(shape(graph));
    }),
  );
});
