import { Embedding } from "../../embedding/embedding.js";
import { Vocabulary } from "../../embedding/vocabulary.js";
import { OptionError } from "../../errors.js";
import type { RankScore } from "../../graph/ranking.js";
import { type Edges, isFew, readEdgeSource } from "../../graph/reading/read-edges.js";
import { resolveOptions } from "../../options.js";
import { runInBackground } from "../../runtime/background.js";
import { DenseRows } from "../../storage/dense-rows.js";
import { embedGraphTask, type GraphReport } from "./embed-graph.js";
import { DEFAULT_DIM, type HierarchyOptions, hierarchyOptions } from "./options.js";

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
  const { space = fixed?.space ?? "poincare", dim = fixed?.dim ?? DEFAULT_DIM, holdOut } = settings;
  const { signal, onNotice, onProgress, onOutline } = options;
  if (fixed && (space !== fixed.space || dim !== fixed.dim || holdOut > 0)) {
    throw new OptionError(
      "With `into`, the space and the dimensions are the embedding's own. Leave out `space`, `dim` and `holdOut`.",
      { code: "CONFLICTING_OPTIONS" },
    );
  }

  onOutline?.({ space, words: fixed?.words, reachesRim: space === "poincare" && settings.recipe === "default" });

  const source = await readEdgeSource(edges, { ...settings, signal });
  const into = fixed && { space, words: fixed.words, matrix: fixed.matrix, edges: fixed.metadata.edges };
  let added: readonly string[] = [];
  const onReport = (message: GraphReport) => {
    if ("notice" in message) onNotice?.(message.notice);
    else if ("progress" in message) onProgress?.(message.progress);
    else {
      added = message.names;
      onOutline?.({ space, words: added });
    }
  };
  const isBrief = isFew(source) && isFew({ names: fixed?.words ?? [] });
  const found = await runInBackground(
    embedGraphTask,
    { source, settings, space, dim, into },
    { isBrief, signal, onReport },
  );

  const matrix = DenseRows.received(found.matrix);
  const embedding =
    fixed?.derive({ vocabulary: fixed.vocabulary.concat(added), matrix, edges: found.edges }) ??
    new Embedding({ vocabulary: new Vocabulary(added), matrix, metadata: { space, edges: found.edges } });
  return { embedding, report: { nodes: embedding.size, added: added.length, ...found.scores } };
}
