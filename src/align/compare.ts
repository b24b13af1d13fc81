import type { Embedding, Neighbor } from "../embedding/embedding.js";
import { tangentRows } from "../embedding/geometry.js";
import { addScaled, cosine, length, mean, median } from "../math/vector.js";
import { resolveOptions } from "../options.js";
import { Pool } from "../runtime/pool.js";
import { rankAll } from "../search/batch.js";
import { fitProjection, thinned } from "./maps/fit.js";
import { copyScaled } from "./maps/gram-task.js";
import { checkMappable } from "./maps/learn.js";
import { PairedSpaces } from "./maps/moments.js";
import { type Pairs, pairsAt, sharedWords } from "./maps/pairs.js";
import { project } from "./maps/projection.js";
import { type CompareOptions, compareOptions } from "./options.js";

const NEIGHBORS = 10;
/** Neighbour overlap is measured for this many words, among this many of the most frequent. */
const OVERLAP_QUERIES = 2000;
const OVERLAP_CANDIDATES = 20_000;
/** A word is compared with a run of words of like frequency: this many, or a tenth of its rank. */
const FEWEST_PEERS = 200;
/** Added to the peers' spread, so that a slight move of a very steady word does not lead the list. */
const LEAST_SPREAD = 0.03;
/** Rare words are many, and one document can move one, so the rarest lose this share of their score. */
const RARE_DISCOUNT = 0.6;

export interface ChangedWord {
  word: string;
  /** How many spreads its cosine lies below that of words of like frequency, less a discount for rarity. */
  score: number;
  /** Between its two vectors, centred and rotated into one space. */
  cosine: number;
  typicalCosine: number;
  neighborsA: Neighbor[];
  neighborsB: Neighbor[];
}

export interface Comparison {
  shared: number;
  /** The mean cosine of the shared words, after centring and the best rotation. */
  alignedCosine: number;
  /** The share of their ten nearest that frequent shared words have in common. */
  neighborOverlap: number;
  /** Linear centred kernel alignment (Kornblith, Norouzi, Lee and Hinton 2019) of the unit vectors. */
  cka: number;
  /** The most changed first. */
  changed: ChangedWord[];
}

/** By the side on which a word is rarer: its count, or failing that its row. */
function byFrequency(pairs: Pairs, a: Embedding, b: Embedding): Pairs {
  const [countsA, countsB] = [a.vocabulary.counts, b.vocabulary.counts];
  const rarity = pairs.source.map((row, place) => {
    const other = pairs.target[place];
    return countsA && countsB ? -Math.min(countsA[row], countsB[other]) : Math.max(row, other);
  });
  return pairsAt(
    pairs,
    [...rarity.keys()].sort((first, second) => rarity[first] - rarity[second]),
  );
}

async function alignedCosines(spaces: PairedSpaces, pairs: Pairs): Promise<number[]> {
  const projection = await fitProjection(spaces, [pairs], { method: "procrustes" });
  const cosines: number[] = [];
  const truth = new Float32Array(spaces.target.dim);
  for (let first = 0; first < pairs.source.length; first += 2 ** 16) {
    const { vectors } = await project(
      projection,
      spaces.source,
      pairs.source.slice(first, first + 2 ** 16),
      spaces.pool,
    );
    for (let index = 0; index < vectors.rowCount; index++) {
      const [mapped, other] = [vectors.row(index), spaces.target.row(pairs.target[first + index])];
      copyScaled(other, 1 / length(other), truth, 0);
      for (const vector of [mapped, truth]) addScaled(vector, projection.mean, -1);
      cosines.push(cosine(mapped, truth));
    }
  }
  return cosines;
}

async function neighborOverlap({ source, target, pool }: PairedSpaces, pairs: Pairs): Promise<number> {
  const candidates = {
    source: pairs.source.slice(0, OVERLAP_CANDIDATES),
    target: pairs.target.slice(0, OVERLAP_CANDIDATES),
  };
  const asked = thinned(candidates, OVERLAP_QUERIES);
  const a = await rankAll(source.gather(candidates.source), source.gather(asked.source), NEIGHBORS + 1, pool);
  const b = await rankAll(target.gather(candidates.target), target.gather(asked.target), NEIGHBORS + 1, pool);
  // Each word's first neighbour is itself.
  const others = ({ rows, top }: typeof a, index: number) => rows.subarray(index * top + 1, (index + 1) * top);
  return mean(
    asked.source.map(
      (_, index) => others(a, index).filter((row) => others(b, index).includes(row)).length / (a.top - 1),
    ),
  );
}

/** Rare words differ by noise alone, so each word is measured against the median and the spread of its peers. */
function surprises(cosines: readonly number[]) {
  const found: { place: number; score: number; typicalCosine: number }[] = [];
  for (let start = 0; start < cosines.length; ) {
    const size = Math.max(FEWEST_PEERS, Math.floor(start / 10));
    const peers = cosines.slice(start, start + 1.5 * size > cosines.length ? undefined : start + size);
    const typicalCosine = median(peers);
    const spread = 1.4826 * median(peers.map((value) => Math.abs(value - typicalCosine))) + LEAST_SPREAD;
    const weight = 1 - (RARE_DISCOUNT * start) / cosines.length;
    for (const value of peers)
      found.push({ place: start++, score: (weight * (typicalCosine - value)) / spread, typicalCosine });
  }
  return found.sort((first, second) => second.score - first.score);
}

/**
 * How alike two embeddings are, and which words changed their meaning most.
 * @example const { alignedCosine, changed } = await compare(before, after)
 */
export async function compare(a: Embedding, b: Embedding, options: CompareOptions = {}): Promise<Comparison> {
  const settings = { ...options, ...resolveOptions(compareOptions, options) };
  const pairs = byFrequency(sharedWords(a, b, "The two embeddings", settings), a, b);
  const { cosines, ...overall } = await Pool.use(settings.threads, settings.signal, async (pool) => {
    const spaces = new PairedSpaces(tangentRows(a), tangentRows(b), pool);
    checkMappable(spaces);
    const { xx, xy, yy } = await spaces.moments([pairs], "unit");
    const cka = Math.min(1, xy.norm() ** 2 / (xx.norm() * yy.norm() || 1));
    return { cosines: await alignedCosines(spaces, pairs), neighborOverlap: await neighborOverlap(spaces, pairs), cka };
  });
  const isCommon = ({ vocabulary: { counts } }: Embedding, row: number) =>
    (counts?.[row] ?? Infinity) >= settings.minCount;
  const top = surprises(cosines)
    .filter(({ place }) => isCommon(a, pairs.source[place]) && isCommon(b, pairs.target[place]))
    .slice(0, settings.top);
  const neighbors = (embedding: Embedding, rows: readonly number[]) =>
    embedding.similarBatch(
      top.map(({ place }) => embedding.words[rows[place]]),
      { threads: settings.threads, signal: settings.signal },
    );
  const [inA, inB] = [await neighbors(a, pairs.source), await neighbors(b, pairs.target)];
  const changed = top.map(({ place, ...scores }, index) => ({
    word: a.words[pairs.source[place]],
    ...scores,
    cosine: cosines[place],
    neighborsA: inA[index],
    neighborsB: inB[index],
  }));
  return { shared: cosines.length, alignedCosine: mean(cosines), ...overall, changed };
}
