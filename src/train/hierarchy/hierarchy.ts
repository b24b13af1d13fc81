import type { Embedding } from "../../embedding/embedding.js";
import { InputError, OptionError } from "../../errors.js";
import type { EdgeList } from "../../graph/edge-list.js";
import { buildGraph, type Graph } from "../../graph/graph.js";
import { type RankScore, rankEdges } from "../../graph/ranking.js";
import { type Edges, readEdges } from "../../graph/read-edges.js";
import { splitEdges } from "../../graph/split.js";
import { resolveOptions } from "../../options.js";
import { Pool } from "../../runtime/pool.js";
import { counted } from "../../wording.js";
import { fitPoints } from "./fit.js";
import { DEFAULT_DIM, type HierarchyOptions, hierarchyOptions } from "./options.js";

/** The closing score takes a sample of the nodes where all would take over about ten seconds of one core. */
const RANKING_BUDGET = 6e9;

export interface HierarchyResult {
  embedding: Embedding;
  report: {
    nodes: number;
    /** Nodes that were given a point: all, unless they were placed into an embedding. */
    added: number;
    reconstruction: RankScore;
    /** On the edges that `holdOut` kept from training. */
    linkPrediction?: RankScore;
  };
}

/**
 * Embeds a hierarchy, or with `undirected` any graph, in hyperbolic space. With `into`, places the nodes which that
 * embedding lacks, and moves none of its own.
 * @example const { embedding, report } = await hierarchy("mammals.tsv", { dim: 5 })
 */
export async function hierarchy(
  edges: Edges,
  options: HierarchyOptions & { into?: Embedding } = {},
): Promise<HierarchyResult> {
  const { into: fixed, ...given } = options;
  const settings = resolveOptions(hierarchyOptions, given);
  const { space = fixed?.space ?? "poincare", dim = fixed?.dim ?? DEFAULT_DIM, undirected, holdOut } = settings;
  const { signal, onNotice, onProgress } = options;
  if (fixed && (space !== fixed.space || dim !== fixed.dim || holdOut > 0)) {
    throw new OptionError(
      "With `into`, the space and the dimensions are the embedding's own. Leave out `space`, `dim` and `holdOut`.",
      { code: "CONFLICTING_OPTIONS" },
    );
  }

  const list = await readEdges(
    edges,
    { ...settings, signal, onNotice },
    (name) => fixed?.vocabulary.find(name) !== undefined,
  );
  if (fixed) addStoredEdges(list, fixed);
  const graph = buildGraph(list, undirected);
  onNotice?.(describe(graph, undirected));
  const split = holdOut > 0 ? splitEdges(graph, holdOut, settings.seed) : undefined;
  // Built afresh from the training edges, so that not even the order of the nodes tells of the others.
  const training = split ? buildGraph({ ...graph, pairs: split.training }, undirected) : graph;

  return Pool.use(settings.threads, signal, async (pool) => {
    const embedding = await fitPoints(training, { settings, space, dim, fixed, pool, onProgress });
    if (!embedding.matrix.isFinite())
      throw new InputError(`Training diverged at \`lr: ${settings.lr}\`. Lower it.`, {
        code: "DIVERGED",
        found: settings.lr,
      });
    const reconstruction = await rankEdges(embedding, training, pool, { budget: RANKING_BUDGET });
    const linkPrediction = split && (await rankEdges(embedding, graph, pool, { scored: split.heldOut }));
    const report = { nodes: embedding.size, added: embedding.size - (fixed?.size ?? 0), reconstruction };
    return { embedding, report: linkPrediction ? { ...report, linkPrediction } : report };
  });
}

/** New nodes need all their ancestors, and must keep clear of all other nodes, though the user names only parents. */
function addStoredEdges(list: EdgeList, { words, metadata: { edges = new Uint32Array() } }: Embedding): void {
  if (!words.some((word) => list.has(word))) {
    throw new InputError(`No node of ${list.source} is in the embedding. Link the new nodes to ones that it has.`, {
      code: "MISMATCH",
      path: list.source,
    });
  }
  const unplaced = edges.length === 0 ? words.filter((word) => !list.has(word)) : [];
  if (unplaced.length > 0) {
    throw new InputError(
      `The embedding's file stores no edges, and ${list.source} lacks ${counted(unplaced.length, "node")} of it. Give the old edges with the new.`,
      { code: "MISMATCH", path: list.source, word: unplaced[0] },
    );
  }
  for (const word of words) list.addNode(word);
  for (let at = 0; at < edges.length; at += 2) list.addEdge(words[edges[at]], words[edges[at + 1]]);
}

function describe({ names, pairs, positives, links }: Graph, undirected: boolean): string {
  const size = `Read ${counted(names.length, "node")} and ${counted(pairs.length / 2, undirected ? "edge" : "direct edge")}`;
  if (undirected) return `${size}.`;
  const [roots, leaves] = [positives, links].map((lists) => names.filter((_, node) => lists.count(node) === 0).length);
  const hint =
    roots > leaves ? " With more roots than leaves, the columns may be the other way round: see `parentFirst`." : "";
  return `${size}, with ${counted(roots, "root")} and ${counted(positives.pairCount, "pair")} of a node and an ancestor.${hint}`;
}
