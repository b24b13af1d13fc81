import type { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { buildGraph, type Graph } from "../graph/graph.js";
import { type RankScore, rankEdges } from "../graph/ranking.js";
import { readEdges } from "../graph/read-edges.js";
import { Pool } from "../runtime/pool.js";
import { counted, quoted } from "../wording.js";
import type { EvaluateSettings } from "./options.js";

export async function readGraph(path: string, settings: EvaluateSettings): Promise<Graph> {
  return buildGraph(await readEdges(path, settings), settings.undirected);
}

/** Exact, over all nodes of the graph, by the distance of the embedding's own space. */
export function scoreReconstruction(
  embedding: Embedding,
  graph: Graph,
  settings: EvaluateSettings,
): Promise<RankScore> {
  const missing = graph.names.filter((name) => !embedding.has(name));
  if (missing.length > 0) {
    throw new InputError(
      `The embedding lacks ${counted(missing.length, "node")} of ${graph.source}, such as ${quoted(missing[0])}. Give the edges that it was trained on.`,
      { code: "UNKNOWN_WORD", path: graph.source, word: missing[0] },
    );
  }
  if (
    embedding.space === "euclidean" &&
    !embedding.metadata.edges &&
    graph.names.every((name) => embedding.depth(name) < 1)
  ) {
    settings.onNotice?.(
      'These points are scored as Euclidean, though all lie in the unit ball. If they are hyperbolic, give `space: "poincare"`.',
    );
  }
  return Pool.use(settings.threads, settings.signal, (pool) => rankEdges(embedding, graph, pool));
}
