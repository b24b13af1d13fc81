// What both ways of finding points are given, and what they give back.
import { GEOMETRIES } from "../../embedding/geometry.js";
import type { Space } from "../../embedding/options.js";
import { Vocabulary } from "../../embedding/vocabulary.js";
import type { Graph } from "../../graph/graph.js";
import type { Points } from "../../graph/named-points.js";
import type { Pool } from "../../runtime/pool.js";
import { DenseRows, DenseRowsBuilder } from "../../storage/dense-rows.js";
import type { HierarchyProgress, HierarchySettings } from "./options.js";

export interface Fitting {
  readonly settings: HierarchySettings;
  readonly space: Space;
  readonly dim: number;
  /** The nodes that this knows stay where they are. */
  readonly fixed?: Points;
  onProgress(progress: HierarchyProgress): Promise<void>;
  readonly pool: Pool;
}

type PointOf = (node: number) => Float64Array;

export interface OldNodes {
  /** 1 for a node that has its point already. */
  readonly frozen: Uint8Array;
  copyTo(pointOf: PointOf): void;
}

/** The fixed points, and then those that `find` gives the other nodes. */
export async function fitPoints(
  graph: Graph,
  fitting: Fitting,
  find: (graph: Graph, old: OldNodes, fitting: Fitting) => Promise<PointOf>,
): Promise<Points & { matrix: DenseRows; edges: Uint32Array }> {
  const [{ names }, { space, dim, fixed }] = [graph, fitting];
  const oldRows = names.map((name) => fixed?.vocabulary.find(name));
  const copyTo = (target: PointOf) => {
    for (const [node, row] of oldRows.entries())
      if (fixed && row !== undefined) target(node).set(fixed.matrix.row(row));
  };
  const pointOf = await find(
    graph,
    { frozen: Uint8Array.from(oldRows, (row) => Number(row !== undefined)), copyTo },
    fitting,
  );

  const added = [...names.keys()].filter((node) => oldRows[node] === undefined);
  const points = new DenseRowsBuilder(dim, GEOMETRIES[space].Values);
  for (const node of added) points.append().set(pointOf(node));
  const vocabulary = (fixed?.vocabulary ?? new Vocabulary([])).concat(added.map((node) => names[node]));
  const edges = graph.pairs.map((node) => (fixed ? vocabulary.require(names[node]) : node));
  const matrix = fixed ? DenseRows.from(fixed.matrix).concat(points.finish()) : points.finish();
  return { space, words: vocabulary.words, vocabulary, matrix, edges };
}
