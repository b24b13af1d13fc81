// Keeps a list of neighbours to the base's words or to the added ones, and keeps the added from crowding out the base's.
import type { Scored } from "../search/top-k.js";
import type { Provenance } from "./metadata.js";
import type { QueryOptions } from "./options.js";

/**
 * A vector from text is a mean of other words' vectors, and so lies nearer to those than the word's true vector would. In
 * the list of a base word it must lead by this share of its doubt.
 */
const DOUBT_PENALTY = 0.1;
const GROWTH = 4;

/** What is taken from a row's score when the list is chosen. */
export type Penalty = (row: number) => number;

/** `own` are the rows of the query's words. Nothing is returned where all rows compete as they are. */
export function penaltyFor(
  provenance: Provenance | undefined,
  among: QueryOptions["among"],
  own: readonly number[],
): Penalty | undefined {
  if (among === "added") return (row) => (provenance?.donors[row] ? 0 : Infinity);
  if (!provenance || among === "all") return undefined;
  const { donors, confidences, counts } = provenance;
  if (among === "base") return (row) => (donors[row] ? Infinity : 0);
  if (!counts || own.length === 0 || own.some((row) => donors[row])) return undefined;
  return (row) => (counts[row] ? DOUBT_PENALTY * (1 - confidences[row]) : 0);
}

/** How many rows to ask for in a round, from 0. */
export function roundSize(top: number, penalty: Penalty | undefined, round: number): number {
  return penalty ? top * 2 * GROWTH ** (round + 1) : top;
}

/** The best by score less penalty, in the order of their true scores; or nothing, if a row beyond those asked for may be better. */
export function chooseAmong(found: Scored[], asked: number, top: number, penalty?: Penalty): Scored[] | undefined {
  if (!penalty) return found.slice(0, top);
  const merit = ({ row, score }: Scored) => score - penalty(row);
  const best = found
    .filter((each) => merit(each) > -Infinity)
    .sort((a, b) => merit(b) - merit(a))
    .slice(0, top);
  const isSure = found.length < asked || (best.length === top && merit(best[top - 1]) >= found[asked - 1].score);
  return isSure ? best.sort((a, b) => b.score - a.score) : undefined;
}
