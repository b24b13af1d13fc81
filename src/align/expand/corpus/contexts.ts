// Describes words by the base's vectors of the words around them (after Khodak et al. 2018, "à la carte").
import { Matrix } from "ml-matrix";
import { InputError } from "../../../errors.js";
import { multiply } from "../../../math/products.js";
import { arenaLimit, createArena } from "../../../runtime/arena.js";
import { roundUp } from "../../../runtime/kernels.js";
import { layOut, layOutPerThread } from "../../../runtime/layout.js";
import type { Pool } from "../../../runtime/pool.js";
import type { DenseRows } from "../../../storage/dense-rows.js";
import { LONGEST_PASSAGE, PASSAGE_BUFFER_IDS } from "../../../text/corpus/passages.js";
import { byteSize, counted } from "../../../wording.js";
import { type Axes, forEachCentred } from "./axes.js";
import { contextTask } from "./context-task.js";
import type { Entries, Entry } from "./entries.js";
import type { ReadCorpus } from "./read.js";

/** The kernel adds 16 numbers at a time. */
const STRIP = 16;
/** The sides and the document keep only the strongest directions, which saves most of the memory and the time. */
const [SIDE_DIM, DOCUMENT_DIM] = [48, 96];
/** Each direction is divided by this power of its variance, so that the strongest do not drown the others. */
const WHITENING = 0.5;
/** A context word weighs a / (a + its frequency) (Arora, Liang and Ma 2017). */
const FREQUENCY_SCALE = 3e-3;
/** A frequent word is described by about this many of its occurrences. */
const ENOUGH_OCCURRENCES = 64;

/** For each slot, the sums of its window, its left, its right and its documents, along the axes. */
export interface ContextSums {
  readonly values: Float32Array;
  readonly widths: readonly number[];
}

function partWidths(dim: number): number[] {
  return [dim, SIDE_DIM, SIDE_DIM, DOCUMENT_DIM].map((most) => roundUp(Math.min(dim, most), STRIP));
}

function layOutSums(
  corpus: ReadCorpus,
  widths: readonly number[],
  knownCount: number,
  slotCount: number,
  threadCount: number,
) {
  const width = widths.reduce((sum, each) => sum + each);
  const shared = layOut({
    vectorOf: 4 * corpus.words.length,
    vectors: 4 * widths[0] * knownCount,
    sums: 4 * width * slotCount,
  });
  const own = { ids: 4 * PASSAGE_BUFFER_IDS, listed: 8 * LONGEST_PASSAGE, passageSum: 4 * widths[3] };
  const { threads, end } = layOutPerThread(own, threadCount, shared.end);
  if (end > arenaLimit())
    throw new InputError(
      `Describing ${counted(slotCount, "word")} takes ${byteSize(end)}, and the limit is ${byteSize(arenaLimit())}. Raise \`minCount\`.`,
      { code: "OVER_LIMIT", found: end, limit: arenaLimit() },
    );
  return { memory: createArena(end), ...shared.addresses, threads, width };
}

/** One pass over the encoded corpus. Each thread takes its own share of the words, so that none writes to another's sums. */
export async function sumContexts(
  corpus: ReadCorpus,
  { all, entryOf }: Entries,
  described: readonly Entry[],
  { matrix, axes, pool }: { matrix: DenseRows; axes: Axes; pool: Pool },
): Promise<ContextSums> {
  const widths = partWidths(matrix.dim);
  const known = all.filter(({ isOwn }) => isOwn);
  const runner = pool.for(40 * corpus.spool.length * matrix.dim);
  const { memory, vectorOf, vectors, sums, threads, width } = layOutSums(
    corpus,
    widths,
    known.length,
    described.length,
    runner.size,
  );

  const { directions, variances, mean } = axes;
  const scales = variances.map((variance) => Math.max(variance / (variances[0] || 1), 1e-3) ** -WHITENING);
  const whitening = new Float32Array(new Matrix(directions).transpose().mulRowVector(scales).to1DArray());
  const table = new Float32Array(memory.buffer, vectors, widths[0] * known.length);
  forEachCentred(
    matrix,
    known.map(({ row }) => row as number),
    mean,
    (tile, first) => {
      const turned = multiply(tile, whitening, matrix.dim);
      for (let at = 0, place = first; at < turned.length; place++) {
        const weight = FREQUENCY_SCALE / (FREQUENCY_SCALE + known[place].count / corpus.spool.length);
        for (let i = 0; i < matrix.dim; i++) table[place * widths[0] + i] = weight * turned[at++];
      }
    },
  );
  const addressOf = new Map(known.map((entry, place) => [entry, vectors + 4 * widths[0] * place]));
  new Uint32Array(memory.buffer, vectorOf).set(entryOf.map((entry) => (entry && addressOf.get(entry)) ?? 0));

  const slots = new Map(described.map((entry, slot) => [entry, slot]));
  const job = {
    memory,
    spool: { descriptor: corpus.spool.descriptor, length: corpus.spool.length },
    slotOf: Int32Array.from(entryOf, (entry) => (entry && slots.get(entry)) ?? -1),
    strides: Uint32Array.from(described, ({ count }) => Math.ceil(count / ENOUGH_OCCURRENCES)),
    terms: corpus.terms.map(({ ids }) => ids),
    threadCount: threads.length,
  };
  const sizes = { windowBytes: 4 * widths[0], sideBytes: 4 * widths[1], documentBytes: 4 * widths[3] };
  await Promise.all(
    threads.map(({ ids, ...own }, thread) =>
      runner.run(contextTask, { ...job, thread, ids, variables: { vectorOf, sums, ...sizes, ...own } }),
    ),
  );
  return { values: new Float32Array(memory.buffer, sums, width * described.length), widths };
}
