// From edges to scored points. This is all of the long work of `hierarchy`, and runs off the calling thread.
import { NodeNames } from "../../embedding/node-names.js";
import type { Space } from "../../embedding/options.js";
import { InputError } from "../../errors.js";
import { scoreGraph } from "../../graph/distance-scores.js";
import type { EdgeList } from "../../graph/edge-list.js";
import { buildGraph, type Graph } from "../../graph/graph.js";
import { NO_NODE } from "../../graph/kernel.js";
import { withMissingEdges } from "../../graph/missing-edges.js";
import { type NamedPoints, receivePoints } from "../../graph/named-points.js";
import { rankEdges } from "../../graph/ranking.js";
import { type EdgeSource, parseEdges } from "../../graph/reading/read-edges.js";
import { splitEdges } from "../../graph/split.js";
import { Pool } from "../../runtime/pool.js";
import { counted, quoted } from "../../wording.js";
import { placePoints } from "./distances/place-points.js";
import { fitPoints } from "./fitting.js";
import { weighPairs } from "./noisy.js";
import type { HierarchyProgress, HierarchySettings } from "./options.js";
import { trainPoints } from "./train-points.js";

/** In coordinates compared. The closing score takes a sample of the nodes where all would take longer than training. */
const rankingBudget = ({ positives }: Graph, objective: string) =>
  Math.min(objective === "distances" ? 1.5e9 : 6e9, 3e8 + 2500 * positives.pairCount);
const [LISTED_ROOTS, LISTED_LEVELS] = [5, 24];

type OldPoints = NamedPoints & { readonly edges?: Uint32Array };

interface GraphWork {
  readonly source: EdgeSource;
  readonly settings: HierarchySettings;
  readonly space: Space;
  readonly dim: number;
  readonly objective: "distances" | "ancestors";
  readonly into?: OldPoints;
}

/** The names of the new nodes come before training starts, in the order of their rows. */
export type GraphReport = { notice: string } | { names: readonly string[] } | { progress: HierarchyProgress };

export async function embedGraph(
  { source, settings, space, dim, objective, into }: GraphWork,
  report: (message: GraphReport) => Promise<void>,
  signal?: AbortSignal,
) {
  const { undirected, holdOut } = settings;
  const fixed = into && receivePoints(into);
  const notices: string[] = [];
  const list = parseEdges(source, { ...settings, onNotice: (notice) => notices.push(notice) }, into);
  for (const notice of notices) await report({ notice });
  if (into) addStoredEdges(list, into);
  const { evidence, forest } = settings.noisy ? weighPairs(list) : { evidence: undefined, forest: list };
  const graph = buildGraph(forest, undirected);
  if (evidence)
    await report({
      notice: `Kept ${counted(list.pairs.length / 2, "pair")} for is-a scores. The points follow each term's best attested parent.`,
    });
  await report({ notice: describe(graph, undirected) });
  const split = holdOut > 0 ? splitEdges(graph, holdOut, settings.seed) : undefined;
  const given = split ? { ...graph, pairs: split.training } : forest;
  // Built afresh from the training edges, so that not even the order of the nodes tells of the others.
  const training = split ? buildGraph(given, undirected) : graph;
  const mayGuess = objective === "ancestors" && !undirected && !fixed && settings.recipe === "default";
  const fitted = mayGuess ? withMissingEdges(training, given) : training;
  await report({ names: fitted.names.filter((name) => fixed?.vocabulary.find(name) === undefined) });

  return Pool.use(settings.threads, signal, async (pool) => {
    // A network with cycles is too far from any tree, and is trained to keep its neighbours near.
    const isTreeLike = !undirected || (!split && graph.pairs.length / 2 < graph.names.length);
    const fitting = {
      settings,
      space,
      dim,
      fixed,
      pool,
      onProgress: (progress: HierarchyProgress) => report({ progress }),
    };
    const points = await fitPoints(
      fitted,
      fitting,
      objective === "distances" && space === "poincare" && isTreeLike ? placePoints : trainPoints,
    );
    if (!points.matrix.isFinite())
      throw new InputError(`Training diverged at \`lr: ${settings.lr}\`. Lower it.`, {
        code: "DIVERGED",
        found: settings.lr,
      });
    const reconstruction = await scoreGraph(points, training, pool, {
      of: objective === "distances" ? "links" : "ancestors",
      budget: rankingBudget(training, objective),
    });
    const linkPrediction = split && (await rankEdges(points, graph, pool, { scored: split.heldOut }));
    return {
      matrix: points.matrix,
      // Guessed edges only move points. Answers come from the given ones.
      edges:
        fitted === training
          ? points.edges
          : training.pairs.map((node) => points.vocabulary.require(training.names[node])),
      evidence: evidence && {
        ...evidence,
        pairs: evidence.pairs.map((node) => points.vocabulary.require(list.names[node])),
      },
      scores: { reconstruction, ...(linkPrediction && { linkPrediction }) },
    };
  });
}

export const embedGraphTask = { module: import.meta.url, run: embedGraph };

/** New nodes need all their ancestors, and must keep clear of all other nodes, though the user names only parents. */
function addStoredEdges(list: EdgeList, { words, edges = new Uint32Array() }: OldPoints): void {
  // A parent that is new, and no child itself, may be an old node by a shorter name.
  const [old, names, children] = [
    new Set(words),
    new NodeNames(words),
    new Set(list.pairs.filter((_, at) => at % 2 === 0)),
  ];
  for (const name of list.names.filter((each, node) => !old.has(each) && !children.has(node))) {
    const senses = names.candidates(name).map((row) => quoted(words[row]));
    if (senses.length > 0)
      throw new InputError(
        `The embedding has no ${quoted(name)}, which ${list.source} names, but it has ${senses.slice(0, 12).join(", ")}. Write that.`,
        { code: "MISMATCH", path: list.source, word: name },
      );
  }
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

function describe({ names, pairs, positives, links, parents }: Graph, undirected: boolean): string {
  const size = `Read ${counted(names.length, "node")} and ${counted(pairs.length / 2, undirected ? "edge" : "direct edge")}`;
  if (undirected) return `${size}.`;
  const [roots, leaves] = [positives, links].map((lists) => names.filter((_, node) => lists.count(node) === 0).length);
  const hint =
    roots > leaves ? " With more roots than leaves, the columns may be the other way round: see `parentFirst`." : "";
  const depths = new Uint32Array(names.length);
  for (const [node, parent] of parents.entries()) depths[node] = parent === NO_NODE ? 0 : depths[parent] + 1;
  const deepest = depths.reduce((best, depth, node) => (depth > depths[best] ? node : best), 0);
  const path: string[] = [];
  for (let node = deepest; node !== NO_NODE; node = parents[node]) path.push(quoted(names[node]));
  const shown =
    path.length > LISTED_LEVELS ? path.toSpliced(LISTED_LEVELS / 2, path.length - LISTED_LEVELS, "…") : path;
  const rootNames = names
    .filter((_, node) => parents[node] === NO_NODE)
    .slice(0, LISTED_ROOTS)
    .map(quoted);
  return [
    `${size}, in ${counted(path.length, "level")}, with ${counted(positives.pairCount, "pair")} of a node and an ancestor.`,
    `${counted(roots, "root")}: ${rootNames.join(", ")}${roots > LISTED_ROOTS ? " and more" : ""}.${hint}`,
    `A longest path: ${shown.toReversed().join(" > ")}.`,
  ].join("\n");
}
