import type { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { type GraphScore, scoreGraph } from "../graph/distance-scores.js";
import { buildGraph, type NamedEdges } from "../graph/graph.js";
import { type NamedPoints, receivePoints } from "../graph/named-points.js";
import { edgeOptions } from "../graph/options.js";
import { type EdgeSource, isFew, parseEdges, readEdgeSource } from "../graph/reading/read-edges.js";
import { type Given, pickOptions } from "../options.js";
import { runInBackground } from "../runtime/background.js";
import { Pool } from "../runtime/pool.js";
import { DenseRows } from "../storage/dense-rows.js";
import { counted, quoted } from "../wording.js";
import type { EvaluateSettings } from "./options.js";

type EdgeRules = Given<typeof edgeOptions>;

export async function directEdges(
  { source, rules }: { source: EdgeSource; rules: EdgeRules },
  report: (notice: string) => Promise<void>,
): Promise<NamedEdges> {
  const notices: string[] = [];
  const graph = buildGraph(
    parseEdges(source, { ...rules, onNotice: (notice) => notices.push(notice) }),
    Boolean(rules.undirected),
  );
  for (const notice of notices) await report(notice);
  return { source: graph.source, names: graph.names, pairs: graph.pairs };
}

export function rankPoints(
  { points, edges, rules, of }: { points: NamedPoints; edges: NamedEdges; rules: EdgeRules; of: GraphScore["of"] },
  _report: unknown,
  signal?: AbortSignal,
): Promise<GraphScore> {
  return Pool.use(rules.threads, signal, (pool) =>
    scoreGraph(receivePoints(points), buildGraph(edges, Boolean(rules.undirected)), pool, { of }),
  );
}

const rulesOf = (settings: EvaluateSettings): EdgeRules => pickOptions(edgeOptions, settings);

export async function readGraph(path: string, settings: EvaluateSettings): Promise<NamedEdges> {
  const { signal, onNotice } = settings;
  const source = await readEdgeSource(path, settings);
  const task = { module: import.meta.url, run: directEdges };
  return runInBackground(
    task,
    { source, rules: rulesOf(settings) },
    { isBrief: isFew(source), signal, onReport: onNotice },
  );
}

/** Exact, over all nodes of the graph, by the distance of the embedding's own space. */
export function scoreReconstruction(
  embedding: Embedding,
  graph: NamedEdges,
  settings: EvaluateSettings,
): Promise<GraphScore> {
  const missing = graph.names.filter(
    (name) =>
      embedding.vocabulary.find(name) === undefined && embedding.rowInText(embedding.respell(name)) === undefined,
  );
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
  const { names } = graph;
  const matrix = DenseRows.from(embedding.matrix).gather(names.map((name) => embedding.rowOf(name)));
  const of: GraphScore["of"] = (embedding.metadata.objective ?? "ancestors") === "ancestors" ? "ancestors" : "links";
  const job = { of, points: { space: embedding.space, words: names, matrix }, edges: graph, rules: rulesOf(settings) };
  return runInBackground({ module: import.meta.url, run: rankPoints }, job, {
    isBrief: isFew({ names }),
    signal: settings.signal,
  });
}
