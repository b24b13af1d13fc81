import { basename } from "node:path";

/** The endings of the word lists that umekomi writes. */
export const LABEL_ENDINGS = { npy: ".words.txt", projector: ".metadata.tsv" };

export function stemOf(path: string): string {
  return path.replace(/\.(gz|bz2|xz)$/i, "").replace(/\.[^./\\]*$/, "");
}

/** Where the word list of a file of bare numbers may lie, by our convention and by other tools'. */
export function labelPaths(path: string): string[] {
  const stem = stemOf(path);
  const own = /\.tsv(\.\w+)?$/i.test(path) ? Object.values(LABEL_ENDINGS).reverse() : Object.values(LABEL_ENDINGS);
  const folder = stem.slice(0, stem.length - basename(stem).length);
  const [, prefix] = /^(.*)(?:tensors?|vectors|vecs|embeddings?)$/.exec(basename(stem)) ?? [];
  const twins = prefix === undefined ? [] : ["metadata.tsv", "meta.tsv", "words.txt", "vocab.txt"];
  const endings = [...own, ".words", ".vocab", ".vocab.txt", "_metadata.tsv"];
  return [...endings.map((ending) => stem + ending), ...twins.map((twin) => folder + prefix + twin)];
}
