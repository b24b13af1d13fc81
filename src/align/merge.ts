// Generalised Procrustes analysis (Gower 1975): each input in turn is rotated and scaled onto the mean of the others.
import { stat } from "node:fs/promises";
import { Matrix } from "ml-matrix";
import { Pool, pause } from "../compute/pool.js";
import { multiply, tileRows } from "../compute/products.js";
import { Embedding } from "../embedding/embedding.js";
import { pointRows, tangentRows } from "../embedding/geometry.js";
import type { RowMatrix } from "../embedding/matrix.js";
import { Vocabulary } from "../embedding/vocabulary.js";
import { InputError, OptionError } from "../errors.js";
import { load } from "../files/load.js";
import { loadOptions } from "../formats/options.js";
import { pickOptions, resolveOptions } from "../options.js";
import { counted } from "../wording.js";
import { Consensus } from "./consensus.js";
import { checkMappable } from "./learn.js";
import { procrustes } from "./linear-maps.js";
import { Sides } from "./moments.js";
import { type MergeOptions, mergeOptions } from "./options.js";
import { FEWEST_PAIRS } from "./pairs.js";

/** The rotation is fitted on the words with the most weight, which are the best trained. */
const FITTING_WORDS = 20_000;

export interface Merger {
  embedding: Embedding;
  /** `agreement` is the correlation, from 0 to 1, of an input's vectors with the mean of the others. */
  report: { size: number; inputs: { name: string; words: number; shared: number; agreement: number }[] };
}

interface Fit {
  readonly rotation: Matrix;
  readonly scale: number;
  readonly shared: number;
  readonly agreement: number;
}

/** An input, with what each of its rows is in the consensus. */
interface Member {
  readonly name: string;
  readonly tables: readonly RowMatrix[];
  readonly rows: readonly number[];
  readonly weights: ArrayLike<number>;
}

async function fitOnto(consensus: Consensus, { name, tables, rows, weights }: Member, pool: Pool): Promise<Fit> {
  const sides = new Sides(tables[0], consensus.tables[0], pool);
  checkMappable(sides);
  const known = [...rows.keys()].filter((row) => consensus.members[rows[row]] > 0);
  const needed = Math.max(FEWEST_PAIRS, sides.source.dim);
  if (known.length < needed) {
    throw new InputError(
      `${name} shares ${counted(known.length, "word")} with the other inputs, and a rotation needs ${needed} or more. Check the language, tokens and letter case.`,
    );
  }
  const source = known.toSorted((a, b) => weights[b] - weights[a]).slice(0, FITTING_WORDS);
  const moments = await sides.moments([{ source, target: source.map((row) => rows[row]) }], "raw");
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

function checkAlike(
  first: Pick<Embedding, "space" | "dim"> & { name: string },
  { space, dim }: Embedding,
  name: string,
): void {
  if (space === first.space && dim === first.dim) return;
  throw new InputError(
    `${first.name} is ${first.space} in ${counted(first.dim, "dimension")}, and ${name} is ${space} in ${dim}. Move one into the other's space with align first.`,
  );
}

/**
 * Aligns embeddings into one space, and averages them over the union of their words, weighted by counts. Files are
 * read once for each iteration, and only one is in memory at a time.
 * @example const { embedding } = await merge(["shard-1.safetensors", "shard-2.safetensors"])
 */
export async function merge(given: readonly (Embedding | string)[], options: MergeOptions = {}): Promise<Merger> {
  const { iterations, threads } = resolveOptions({ ...mergeOptions, ...loadOptions }, options);
  const { signal, onNotice } = options;
  if (given.includes("-")) throw new OptionError("merge reads its inputs more than once, so they must be files.");
  const inputs: { name: string; input: Embedding | string }[] = [];
  for (const [index, input] of given.entries()) {
    const isEmpty = typeof input === "string" && (await stat(input).catch(() => undefined))?.size === 0;
    if (isEmpty) onNotice?.(`${input} is empty, and is left out.`);
    else inputs.push({ name: typeof input === "string" ? input : `input ${index + 1}`, input });
  }
  if (inputs.length === 0) throw new InputError("There is nothing to merge.");
  const open = async (input: Embedding | string, isFirstReading: boolean) =>
    typeof input === "string"
      ? load(input, { ...pickOptions(loadOptions, options), signal, onNotice: isFirstReading ? onNotice : undefined })
      : input;

  /** `has` is what every input must hold. If one turns out not to, the work starts again without it. */
  const attempt = async (pool: Pool, has: { counts: boolean; outputs: boolean }): Promise<Merger> => {
    const fits: Fit[] = [];
    const sizes: number[] = [];
    let start:
      | { name: string; space: Embedding["space"]; dim: number; traits: Embedding["traits"]; consensus: Consensus }
      | undefined;
    for (let iteration = 0; iteration < (inputs.length > 1 ? iterations : 1); iteration++) {
      for (const [index, { name, input }] of inputs.entries()) {
        const embedding = await open(input, iteration === 0);
        const { vocabulary, traits, space, dim, size } = embedding;
        const own = {
          counts: has.counts && Boolean(vocabulary.counts),
          outputs: has.outputs && Boolean(traits.outputs),
        };
        if (start && (own.counts !== has.counts || own.outputs !== has.outputs)) return attempt(pool, own);
        Object.assign(has, own);
        const { textSettings, phrases } = traits;
        start ??= {
          name,
          space,
          dim,
          traits: { space, textSettings, phrases },
          consensus: new Consensus(dim, has.outputs ? 2 : 1),
        };
        checkAlike(start, embedding, name);
        if (traits.subwords && iteration === 0) onNotice?.(`The subwords of ${name} are not merged, only its words.`);
        const { consensus } = start;
        const member = {
          name,
          tables: [tangentRows(embedding), ...(has.outputs && traits.outputs ? [traits.outputs] : [])],
          rows: consensus.rowsOf(embedding.words),
          weights: Float64Array.from(embedding.words, (_, row) => (has.counts && vocabulary.counts?.[row]) || 1),
        };
        if (iteration > 0) await contribute(consensus, member, fits[index], -1, signal);
        fits[index] =
          iteration + index === 0
            ? { rotation: Matrix.eye(dim), scale: 1, shared: size, agreement: 1 }
            : await fitOnto(consensus, member, pool);
        await contribute(consensus, member, fits[index], 1, signal);
        sizes[index] = size;
      }
    }
    const { consensus, traits } = start as NonNullable<typeof start>;
    const { words, weights, tables } = consensus;
    const order = [...words.keys()].sort((a, b) => (has.counts ? weights[b] - weights[a] : 0));
    const vocabulary = new Vocabulary(
      order.map((row) => words[row]),
      has.counts ? Float64Array.from(order, (row) => weights[row]) : undefined,
    );
    const embedding = new Embedding(vocabulary, pointRows(tables[0].gather(order), traits.space), {
      ...traits,
      outputs: tables[1]?.gather(order),
    });
    const reports = inputs.map(({ name }, index) => ({
      name,
      words: sizes[index],
      shared: fits[index].shared,
      agreement: fits[index].agreement,
    }));
    return { embedding, report: { size: embedding.size, inputs: reports } };
  };
  return Pool.use(threads, signal, (pool) => attempt(pool, { counts: true, outputs: true }));
}
