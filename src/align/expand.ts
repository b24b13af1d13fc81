import { Embedding } from "../embedding/embedding.js";
import { InputError } from "../errors.js";
import { type Hooks, resolveOptions } from "../options.js";
import { counted, grouped } from "../wording.js";
import { sharedWords } from "./shared-words.js";

const FEWEST_SHARED = 10;
/** The map's algebra takes time with the cube of the dimension: minutes at this one. */
const MAX_DIM = 4096;

export type ExpandOptions = Hooks;

export interface DonorReport {
  /** Words that the base knows too, on which the map was fitted. */
  shared: number;
  added: number;
}

export interface Expansion {
  /** The base's rows, unchanged, and then the added ones. */
  embedding: Embedding;
  report: { added: number; size: number; donors: DonorReport[] };
}

/**
 * Gives `base` a vector for each word that only a donor knows. A word that several donors know comes from the first.
 * @example const { embedding, report } = await expand(pretrained, [news])
 */
export async function expand(
  base: Embedding,
  donors: Embedding | readonly Embedding[],
  options: ExpandOptions = {},
): Promise<Expansion> {
  resolveOptions({}, options);
  // Loaded here so that programs which never expand do not pay for the algebra library.
  const { fitWhitened } = await import("./whitened.js");
  const donorList = [donors].flat();
  if ([base, ...donorList].some(({ space }) => space !== "euclidean"))
    throw new InputError("Only Euclidean embeddings can be expanded or be donors.");
  const reports: DonorReport[] = [];
  let embedding = base;
  for (const [index, donor] of donorList.entries()) {
    const name = donorList.length === 1 ? "the donor" : `donor ${index + 1}`;
    const pairs = sharedWords(donor, base);
    const rows = [...donor.words.keys()].filter((row) => embedding.vocabulary.find(donor.words[row]) === undefined);
    reports.push({ shared: pairs.source.length, added: rows.length });
    if (rows.length === 0) {
      options.onNotice?.(`There is no new word in ${name}.`);
      continue;
    }
    checkMappable(pairs.source.length, Math.max(base.dim, donor.dim), name);
    const map = await fitWhitened(donor.matrix, base.matrix, pairs, options.signal);
    const added = await map.apply(donor.matrix, rows, options.signal);
    embedding = new Embedding(
      embedding.vocabulary.concat(rows.map((row) => donor.words[row])),
      embedding.matrix.concat(added),
      base,
    );
  }
  return { embedding, report: { added: embedding.size - base.size, size: embedding.size, donors: reports } };
}

function checkMappable(shared: number, dim: number, donorName: string): void {
  if (dim > MAX_DIM)
    throw new InputError(`Maps are limited to ${grouped(MAX_DIM)} dimensions, and these vectors have ${grouped(dim)}.`);
  const needed = Math.max(FEWEST_SHARED, dim + 1);
  if (shared < needed) {
    throw new InputError(
      `The base and ${donorName} share ${counted(shared, "word")}, and a map in ${dim} dimensions needs ${grouped(needed)} or more. ` +
        "Check that both have the same language, tokens and letter case.",
    );
  }
}
