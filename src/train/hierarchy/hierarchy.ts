import { Embedding } from "../../embedding/embedding.js";
import type { Space } from "../../embedding/options.js";
import { Vocabulary } from "../../embedding/vocabulary.js";
import { OptionError } from "../../errors.js";
import type { GraphScore } from "../../graph/distance-scores.js";
import type { RankScore } from "../../graph/ranking.js";
import { type Edges, isFew, readEdgeSource } from "../../graph/reading/read-edges.js";
import { resolveOptions } from "../../options.js";
import { runInBackground } from "../../runtime/background.js";
import { DenseRows } from "../../storage/dense-rows.js";
import { embedGraphTask, type GraphReport } from "./embed-graph.js";
import { DEFAULT_DIM, type HierarchyOptions, type HierarchySettings, hierarchyOptions } from "./options.js";

export interface HierarchyResult {
  embedding: Embedding;
  report: {
    nodes: number;
    /** Nodes that were given a point: all, unless they were placed into an embedding. */
    added: number;
    reconstruction: GraphScore;
    /** On the edges that `holdOut` kept from training. */
    linkPrediction?: RankScore;
  };
}

/** An embedding keeps its own. The options that only training for ancestors has imply that. */
function objectiveOf({ objective, recipe, holdOut, undirected }: HierarchySettings, space: Space, into?: Embedding) {
  const trained = [
    recipe === "published" && '`recipe: "published"`',
    holdOut > 0 && "`holdOut`",
    space === "euclidean" && '`space: "euclidean"`',
  ].find(Boolean);
  const own =
    into &&
    (into.metadata.objective === "distances" || into.metadata.objective === "network" ? "distances" : "ancestors");
  const needed = own ?? (trained && (!undirected || recipe === "published") ? "ancestors" : undefined);
  if (objective && needed && objective !== needed)
    throw new OptionError(
      `${own ? "The embedding of `into`" : trained} has the objective ${needed}. Leave out \`objective\`.`,
      { code: "CONFLICTING_OPTIONS" },
    );
  return objective ?? needed ?? "distances";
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

  if (settings.noisy ? fixed || holdOut > 0 || settings.undirected : fixed?.metadata.evidence)
    throw new OptionError(
      "Noisy pairs are embedded all at once, with `noisy`. Join the old and the new, and leave out `into`, `holdOut` and `undirected`.",
      { code: "CONFLICTING_OPTIONS" },
    );
  const objective = objectiveOf(settings, space, fixed);
  if (objective === "distances" && !settings.undirected && (settings.epochs !== undefined || settings.lr !== undefined))
    onNotice?.(
      'Distances are constructed and not trained, so `epochs` and `lr` only count with `objective: "ancestors"`.',
    );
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
    { source, settings, space, dim, objective, into },
    { isBrief, signal, onReport },
  );

  const matrix = DenseRows.received(found.matrix);
  const embedding =
    fixed?.derive({ vocabulary: fixed.vocabulary.concat(added), matrix, edges: found.edges }) ??
    new Embedding({
      vocabulary: new Vocabulary(added),
      matrix,
      metadata: {
        space,
        edges: found.edges,
        evidence: found.evidence,
        objective: settings.undirected ? "network" : objective,
      },
    });
  return { embedding, report: { nodes: embedding.size, added: added.length, ...found.scores } };
}
