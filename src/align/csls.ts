// Cross-domain similarity local scaling (Conneau, Lample, Ranzato, Denoyer and Jégou 2018). Some words are near to
// everything that is mapped, so each word's cosine is lowered by half its mean cosine with its ten nearest.
import type { Pool } from "../runtime/pool.js";
import { rankAll } from "../search/batch.js";
import type { DenseRows } from "../storage/dense-rows.js";
import type { PairedSpaces } from "./maps/moments.js";
import type { Pairs } from "./maps/pairs.js";
import { type Projection, project } from "./maps/projection.js";

/** CSLS seeks translations among this many target words, as Conneau et al. do. */
export const CSLS_CANDIDATES = 200_000;
const NEIGHBORS = 10;
/** A word's nearest are sought among this many frequent words, and new pairs among this many. */
const NEIGHBOR_WORDS = 20_000;
const REFINING_WORDS = 10_000;

/** The penalty of each row of `words`, against the frequent rows of the other side. */
export async function hubPenalties(words: DenseRows, others: DenseRows, pool: Pool): Promise<Float32Array> {
  const { scores, top } = await rankAll(others.slice(0, NEIGHBOR_WORDS), words, NEIGHBORS, pool);
  const penalties = new Float32Array(words.rowCount);
  for (let at = 0; at < scores.length; at++) penalties[Math.floor(at / top)] += scores[at] / top / 2;
  return penalties;
}

export async function projectFrequent(
  { source, pool }: PairedSpaces,
  projection: Projection,
  count = NEIGHBOR_WORDS,
): Promise<DenseRows> {
  const rows = Uint32Array.from({ length: Math.min(count, source.rowCount) }, (_, row) => row);
  return (await project(projection, source, rows, pool)).vectors;
}

/** The frequent words that are each other's best match. */
export async function mutualNeighbors(spaces: PairedSpaces, projection: Projection): Promise<Pairs> {
  const { pool } = spaces;
  const [mapped, target] = [
    await projectFrequent(spaces, projection, REFINING_WORDS),
    spaces.target.slice(0, REFINING_WORDS),
  ];
  const best = async (from: DenseRows, to: DenseRows) =>
    (await rankAll(to, from, 1, pool, await hubPenalties(to, from, pool))).rows;
  const [forward, backward] = [await best(mapped, target), await best(target, mapped)];
  const isFilled = (row: number) => mapped.row(row).some(Boolean) && target.row(forward[row]).some(Boolean);
  const source = [...forward.keys()].filter((row) => backward[forward[row]] === row && isFilled(row));
  return { source, target: source.map((row) => forward[row]) };
}
