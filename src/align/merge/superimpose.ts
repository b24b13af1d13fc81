// Generalised Procrustes analysis (Gower 1975): each input in turn is rotated and scaled onto the mean of the others.
import { Matrix } from "ml-matrix";
import { renumbered } from "../../embedding/derive.js";
import { Embedding } from "../../embedding/embedding.js";
import { pointRows, tangentRows } from "../../embedding/geometry.js";
import { isSummed, withOutputsIncluded } from "../../embedding/output-vectors.js";
import { Vocabulary } from "../../embedding/vocabulary.js";
import { InputError } from "../../errors.js";
import { multiply, tileRows } from "../../math/products.js";
import { type Pool, pause } from "../../runtime/pool.js";
import type { DenseRows } from "../../storage/dense-rows.js";
import { counted } from "../../wording.js";
import { checkMappable } from "../maps/learn.js";
import { procrustes } from "../maps/linear-maps.js";
import { PairedSpaces } from "../maps/moments.js";
import { FEWEST_PAIRS } from "../maps/pairs.js";
import { Consensus } from "./consensus.js";
import { MergedMetadata } from "./merged-metadata.js";

/** The rotation is fitted on the words with the most weight, which are the best trained. */
const FITTING_WORDS = 20_000;

interface Fit {
  readonly rotation: Matrix;
  readonly scale: number;
  readonly shared: number;
  readonly agreement: number;
}

/** An input, with what each of its rows is in the consensus. */
interface Member {
  readonly name: string;
  readonly tables: readonly DenseRows[];
  readonly rows: readonly number[];
  readonly weights: ArrayLike<number>;
}

async function fitOnto(consensus: Consensus, { name, tables, rows, weights }: Member, pool: Pool): Promise<Fit> {
  const spaces = new PairedSpaces(tables[0], consensus.tables[0], pool);
  checkMappable(spaces);
  const known = [...rows.keys()].filter((row) => consensus.members[rows[row]] > 0);
  const needed = Math.max(FEWEST_PAIRS, spaces.source.dim);
  if (known.length < needed) {
    throw new InputError(
      `${name} shares ${counted(known.length, "word")} with the other inputs, and a rotation needs ${needed} or more. Check the language, tokens and letter case.`,
      { code: "TOO_FEW_WORDS", path: name, found: known.length, expected: needed },
    );
  }
  const source = known.toSorted((a, b) => weights[b] - weights[a]).slice(0, FITTING_WORDS);
  const moments = await spaces.moments([{ source, target: source.map((row) => rows[row]) }], "raw");
  const { xx, xy, yy, meanX, meanY } = moments;
  // Nothing is centred, so that the products of input and output vectors stay as they are.
  const rotation = procrustes({ ...moments, xy: meanX.transpose().mmul(meanY).add(xy) });
  const scale = Math.sqrt((yy.trace() + meanY.dot(meanY)) / (xx.trace() + meanX.dot(meanX))) || 1;
  return {
    rotation,
    scale,
    shared: known.length,
    agreement: rotation.dot(xy) / Math.sqrt(xx.trace() * yy.trace()) || 0,
  };
}

async function contribute(
  consensus: Consensus,
  { tables, rows, weights }: Member,
  { rotation, scale }: Fit,
  sign: number,
  signal?: AbortSignal,
) {
  const dim = rotation.rows;
  const maps = [scale, 1 / scale].map((factor) => new Float32Array(Matrix.mul(rotation, factor).to1DArray()));
  for (let first = 0, size = 8 * tileRows(dim); first < rows.length; first += size) {
    await pause(signal);
    const batch = Array.from({ length: Math.min(size, rows.length - first) }, (_, index) => first + index);
    const moved = tables.map((table, index) => {
      const tile = new Float32Array(batch.length * dim);
      table.copyRows(batch, 0, tile);
      return multiply(tile, maps[index], dim).slice();
    });
    for (const [index, row] of batch.entries())
      consensus.add(
        rows[row],
        moved.map((values) => values.subarray(index * dim, (index + 1) * dim)),
        sign * weights[row],
      );
  }
}

function mergedEmbedding(
  { words, weights, tables }: Consensus,
  gathered: MergedMetadata,
  hasCounts: boolean,
): Embedding {
  const order = [...words.keys()].sort((a, b) => (hasCounts ? weights[b] - weights[a] : 0));
  const counts = hasCounts ? Float64Array.from(order, (row) => weights[row]) : undefined;
  const vocabulary = new Vocabulary(
    order.map((row) => words[row]),
    counts,
  );
  const metadata = renumbered(gathered.finish(tables[1]), order);
  return new Embedding({ vocabulary, matrix: pointRows(tables[0].gather(order), metadata.space), metadata });
}

type Report = { name: string; words: number; shared: number; agreement: number };

/** Counts and output vectors are used if all inputs have them. When one turns out not to, the work starts again. */
export async function superimpose(
  readAll: () => AsyncIterable<{ name: string; embedding: Embedding }>,
  iterations: number,
  pool: Pool,
  signal?: AbortSignal,
  uses = { counts: true, outputs: true },
): Promise<{ embedding: Embedding; reports: Report[] }> {
  const fits: Fit[] = [];
  const reports: Report[] = [];
  let consensus: Consensus | undefined;
  let anySummed = false;
  const gathered = new MergedMetadata();
  for (let iteration = 0; iteration < iterations; iteration++) {
    let index = 0;
    for await (const { name, embedding } of readAll()) {
      const { vocabulary, metadata, dim, size } = embedding;
      const own = {
        counts: uses.counts && Boolean(vocabulary.counts),
        outputs: uses.outputs && Boolean(metadata.outputs),
      };
      if (consensus && (own.counts !== uses.counts || own.outputs !== uses.outputs))
        return superimpose(readAll, iterations, pool, signal, own);
      Object.assign(uses, own);
      anySummed ||= isSummed(embedding);

      consensus ??= new Consensus(dim, uses.outputs ? 2 : 1);
      const member = {
        name,
        tables:
          uses.outputs && metadata.outputs
            ? [tangentRows(withOutputsIncluded(embedding, false)), metadata.outputs]
            : [tangentRows(embedding)],
        rows: consensus.rowsOf(embedding.words),
        weights: new Float64Array(size).map((_, row) => (uses.counts && vocabulary.counts?.[row]) || 1),
      };
      if (iteration === 0) gathered.add(embedding, member.rows);
      else await contribute(consensus, member, fits[index], -1, signal);
      const fit =
        fits.length === 0
          ? { rotation: Matrix.eye(dim), scale: 1, shared: size, agreement: 1 }
          : await fitOnto(consensus, member, pool);
      await contribute(consensus, member, fit, 1, signal);
      fits[index] = fit;
      reports[index++] = { name, words: size, shared: fit.shared, agreement: fit.agreement };
    }
  }
  const merged = mergedEmbedding(consensus as Consensus, gathered, uses.counts);
  return { embedding: withOutputsIncluded(merged, anySummed), reports };
}
