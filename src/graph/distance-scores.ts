// How well the distances between points follow the lengths of the paths between their nodes.
import { spearman } from "../math/correlation.js";
import { boundaryGap, distanceOfRatio } from "../math/poincare.js";
import { Random } from "../math/random.js";
import { defineTask, forEachRange, type Pool } from "../runtime/pool.js";
import { TopK } from "../search/top-k.js";
import { allocate } from "../storage/blocks.js";
import { directLinks, type Graph } from "./graph.js";
import { hopsFrom } from "./hops.js";
import type { Points } from "./named-points.js";
import { NodeLists } from "./node-lists.js";
import { type RankScore, rankEdges } from "./ranking.js";

const NEAREST = 10;
/** Each source is compared with every node, so large graphs have fewer. */
const [FEWEST_SOURCES, MOST_SOURCES, SOURCE_WORK] = [100, 2000, 1e9];
const PAIRS = 40_000;

export interface GraphScore extends RankScore {
  /** What the mean rank and the MAP are of: a node's ancestors, or its parents and children. */
  of: "ancestors" | "links";
  /** The MAP of each node's parents and children. */
  linkMap: number;
  /** The share of a node's ten nearest points that are no more edges away than its tenth nearest node. */
  tenNearest: number;
  /** Spearman's, of the distance with the length of the path. Null where all paths are equally long. */
  correlation: number | null;
  /** The mean of |s · distance - length| / length, at the best scale s. */
  distortion: number;
}

interface SourceJob {
  readonly table: Uint32Array;
  /** For each node its coordinates, and then 1 / (1 - |x|²), or 1 in Euclidean space. */
  readonly points: Float64Array;
  readonly dim: number;
  readonly sources: Uint32Array;
  readonly pairCount: number;
}

export function scoreSources({ table, points, dim, sources, pairCount }: SourceJob) {
  const links = new NodeLists(points.length / (dim + 1), table);
  const found = { right: 0, lengths: [] as number[], ratios: [] as number[] };
  const ratioOf = (a: number, b: number) => {
    let square = 0;
    for (let i = 0; i < dim; i++) square += (points[a + i] - points[b + i]) ** 2;
    return square * points[a + dim] * points[b + dim];
  };
  for (const source of sources) {
    const { reached, hops } = hopsFrom(links, source);
    const count = Math.min(NEAREST, reached.length - 1);
    const nearest = new TopK(count);
    for (let node = 0; node < links.nodeCount; node++) {
      const closeness = -ratioOf(source * (dim + 1), node * (dim + 1));
      if (closeness > nearest.threshold && node !== source) nearest.offer(node, closeness);
    }
    found.right +=
      nearest.best().filter(({ row }) => hops[row] > 0 && hops[row] <= hops[reached[count]]).length / count;
    const random = new Random(source);
    for (let pair = 0; pair < Math.min(pairCount, reached.length - 1); pair++) {
      const other = reached[1 + random.below(reached.length - 1)];
      found.lengths.push(hops[other]);
      found.ratios.push(ratioOf(source * (dim + 1), other * (dim + 1)));
    }
  }
  return found;
}

const sourceTask = defineTask(import.meta.url, scoreSources);

/** The best scale is the weighted median of the scales that would make each pair exact. */
function meanDistortion(distances: readonly number[], lengths: readonly number[]): number {
  const ratios = distances.map((distance, pair) => distance / lengths[pair]).sort((a, b) => a - b);
  let left = ratios.reduce((sum, ratio) => sum + ratio) / 2;
  const median = ratios.find((ratio) => {
    left -= ratio;
    return left <= 0;
  });
  return ratios.reduce((sum, ratio) => sum + Math.abs(ratio / (median || 1) - 1), 0) / ratios.length;
}

async function scoreDistances(
  { space, matrix, vocabulary }: Omit<Points, "words">,
  { names, links }: Graph,
  pool: Pool,
) {
  const { dim } = matrix;
  const [points, table] = [allocate(names.length * (dim + 1), Float64Array), allocate(links.table.length, Uint32Array)];
  table.set(links.table);
  for (const [node, name] of names.entries()) {
    const point = matrix.row(vocabulary.require(name));
    points.set(point, node * (dim + 1));
    points[node * (dim + 1) + dim] = space === "poincare" ? 1 / boundaryGap(point) : 1;
  }
  const linked = Uint32Array.from(names.keys()).filter((node) => links.count(node) > 0);
  const work = names.length * (dim + 10);
  const sources = new Random(1)
    .sample(linked.length, Math.max(FEWEST_SOURCES, Math.min(MOST_SOURCES, Math.floor(SOURCE_WORK / work))))
    .map((place) => linked[place]);
  const runner = pool.for(10 * sources.length * work);
  const parts: ReturnType<typeof scoreSources>[] = [];
  await forEachRange(sources.length, 100, runner.size, async (start, end) => {
    parts[start] = await runner.run(sourceTask, {
      table,
      points,
      dim,
      sources: sources.slice(start, end),
      pairCount: Math.ceil(PAIRS / sources.length),
    });
  });
  const lengths = parts.flatMap((part) => part.lengths);
  const distances = parts.flatMap(({ ratios }) => ratios).map(space === "poincare" ? distanceOfRatio : Math.sqrt);
  return {
    tenNearest: parts.reduce((sum, { right }) => sum + right, 0) / sources.length,
    correlation: spearman(distances, lengths),
    distortion: meanDistortion(distances, lengths),
  };
}

/** Ranks are exact unless there is a `budget`. The other measures come from a seeded sample of a large graph's nodes. */
export async function scoreGraph(
  points: Omit<Points, "words">,
  graph: Graph,
  pool: Pool,
  { of, budget }: { of: GraphScore["of"]; budget?: number },
): Promise<GraphScore> {
  const linked = directLinks(graph);
  const isOfLinks = of === "links" || graph.positives === graph.links;
  // A point's children may be far off where only ancestors count, and then their ranks are slow to find.
  const links = await rankEdges(points, linked, pool, { budget: isOfLinks ? budget : 3e8 });
  const ranks = isOfLinks ? links : await rankEdges(points, graph, pool, { budget });
  return {
    ...ranks,
    of: isOfLinks ? "links" : "ancestors",
    linkMap: links.map,
    ...(await scoreDistances(points, linked, pool)),
  };
}
