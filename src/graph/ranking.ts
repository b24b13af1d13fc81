import { Random } from "../math/random.js";
import { forEachJob, type Pool } from "../runtime/pool.js";
import type { Graph } from "./graph.js";
import { GraphArena, rankQueriesTask } from "./kernel.js";
import type { Points } from "./named-points.js";
import type { NodeLists } from "./node-lists.js";

const JOB_NODES = 1024;

export interface RankScore {
  /** Over edges: 1 plus the negatives that are no farther than the edge's ancestor. */
  meanRank: number;
  /** Mean average precision, over nodes. */
  map: number;
  edges: number;
  /** The nodes that were scored. */
  nodes: number;
  /** Whether those are only a random sample. */
  sampled: boolean;
}

export interface RankRequest {
  /** The positives to rank; all by default. The other positives count neither for nor against. */
  readonly scored?: NodeLists;
  /** Settles for a sample of the nodes after this many coordinates have been compared. */
  readonly budget?: number;
}

/** Scores how well the distances of an embedding reproduce a graph, by Nickel and Kiela's rules. */
export async function rankEdges(
  { space, matrix, vocabulary }: Omit<Points, "words">,
  graph: Graph,
  pool: Pool,
  request: RankRequest = {},
): Promise<RankScore> {
  const { scored = graph.positives, budget = Infinity } = request;
  const { dim } = matrix;
  const nodeCount = graph.names.length;
  const ranked = Uint32Array.from(graph.names.keys()).filter((node) => scored.count(node) > 0);
  const queries = new Random(1).shuffle(ranked);
  const jobs = Math.ceil(queries.length / JOB_NODES);
  const runner = jobs > 2 ? pool : pool.inline;
  const shape = {
    hyperbolic: space === "poincare",
    nodeCount,
    dim,
    longestList: scored.longest,
    threadCount: runner.size,
  };
  const arena = new GraphArena(shape, { positives: graph.positives.table, scored: scored.table, queries });
  for (const [node, name] of graph.names.entries()) arena.point(node).set(matrix.row(vocabulary.require(name)));
  arena.kernel.settlePoints();
  arena.kernel.buildBalls();

  const sums = { ranks: 0, precisions: 0, edges: 0, nodes: 0, compared: 0 };
  await forEachJob(jobs, runner.size, async (job, thread) => {
    if (sums.compared > budget) return;
    const [first, end] = [job * JOB_NODES, Math.min(queries.length, (job + 1) * JOB_NODES)];
    // In the graph's own order, one query finds the last one's balls in the cache.
    const nodes = arena.queries.subarray(first, end).sort();
    const { ranks, precisions, visited } = await runner.run(rankQueriesTask, {
      thread: arena.threads[thread],
      first,
      end,
    });
    sums.ranks += ranks;
    sums.precisions += precisions;
    sums.edges += nodes.reduce((edges, node) => edges + scored.count(node), 0);
    sums.nodes += nodes.length;
    sums.compared += visited * (dim + 10);
  });
  const { edges, nodes } = sums;
  return { meanRank: sums.ranks / edges, map: sums.precisions / nodes, edges, nodes, sampled: nodes < queries.length };
}
