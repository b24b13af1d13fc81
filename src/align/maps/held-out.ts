// Maps words whose true vectors are known, and sees how near they land.
import { centredUnit, cosine, length, mean } from "../../math/vector.js";
import { rankAll } from "../../search/batch.js";
import { DenseRows } from "../../storage/dense-rows.js";
import type { PairedSpaces } from "./moments.js";
import type { Pairs } from "./pairs.js";
import { featuresOf, type Projection, project } from "./projection.js";

const TOP = 10;

/** What became of one source word. Where it has several targets, the nearest counts. */
export interface Outcome {
  readonly source: number;
  /** The place of the true word among the prediction's neighbours, from 1. Infinity beyond the tenth. */
  readonly place: number;
  readonly cosine: number;
  /** The cosine of the target's mean with the true vector. */
  readonly meanCosine: number;
  /** The cosine without the mean, which all words share; and the same with the next word's true vector. */
  readonly centredCosine: number;
  readonly chanceCosine: number;
  readonly length: number;
  readonly trueLength: number;
  readonly features: Float32Array;
}

export interface Candidates {
  /** The target rows that a prediction's neighbours are sought among. All, if not given. */
  readonly rows?: readonly number[];
  /** Taken from the cosine with each. */
  readonly penalties?: Float32Array;
}

function targetsBySource(pairs: Pairs): Map<number, number[]> {
  const targets = new Map<number, number[]>();
  for (const [place, row] of pairs.source.entries())
    targets.set(row, [...(targets.get(row) ?? []), pairs.target[place]]);
  return targets;
}

/** For each projection, the outcome of each source word. With no `candidates`, places are not sought. */
export async function scoreHeldOut(
  spaces: PairedSpaces,
  projections: readonly Projection[],
  pairs: Pairs,
  candidates?: Candidates,
): Promise<Outcome[][]> {
  const { source, target, pool } = spaces;
  const targets = targetsBySource(pairs);
  const rows = [...targets.keys()];
  const predictions = [];
  for (const projection of projections) predictions.push(await project(projection, source, rows, pool));
  const queries = new DenseRows(
    target.dim,
    predictions.flatMap(({ vectors }) => vectors.blocks),
  );
  const ranking =
    candidates &&
    (await rankAll(
      candidates.rows ? target.select(candidates.rows) : target,
      queries,
      TOP,
      pool,
      candidates.penalties,
    ));
  const centre = projections[0].mean;
  const centred = (vector: ArrayLike<number>) => new Float32Array(centredUnit(vector, centre));
  const truths = [...targets.values()].map((wanted) =>
    wanted.map((row) => ({ row, vector: target.row(row), centred: centred(target.row(row)) })),
  );
  return predictions.map((predicted, number) =>
    rows.map((row, index): Outcome => {
      const vector = predicted.vectors.row(index);
      const own = centred(vector);
      const cosines = truths[index].map((truth) => cosine(vector, truth.vector));
      const best = truths[index][cosines.indexOf(Math.max(...cosines))];
      const start = (number * rows.length + index) * (ranking?.top ?? 0);
      const found = ranking?.rows.subarray(start, start + ranking.top);
      const place =
        found?.findIndex((at) => truths[index].some((truth) => truth.row === (candidates?.rows?.[at] ?? at))) ?? -1;
      return {
        source: row,
        place: place < 0 ? Infinity : place + 1,
        cosine: Math.max(...cosines),
        meanCosine: cosine(centre, best.vector),
        centredCosine: mean(truths[index].map((truth) => cosine(own, truth.centred))),
        chanceCosine: cosine(own, truths[(index + 1) % rows.length][0].centred),
        length: length(vector),
        trueLength: length(best.vector),
        features: featuresOf(predicted, index),
      };
    }),
  );
}

export function precisionAt(top: number, outcomes: readonly Outcome[]): number {
  return mean(outcomes.map(({ place }) => Number(place <= top)));
}
