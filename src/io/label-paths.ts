// Where the word list of a file of bare numbers lies.
import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../errors.js";

const LISTS = {
  npy: { extension: ".npy", ending: ".words.txt" },
  projector: { extension: ".tsv", ending: ".metadata.tsv" },
};

export type BareFormat = keyof typeof LISTS;

/** Only the format's own extension gives way, so that m.a and m.b each have their own list. */
export function ownLabelPath(path: string, format: BareFormat): string {
  const { extension, ending } = LISTS[format];
  return (path.endsWith(extension) ? path.slice(0, -extension.length) : path) + ending;
}

/** Refuses to write a list that belongs to something other than the file that is being replaced. */
export function checkLabelPathIsFree(path: string, format: BareFormat): void {
  const list = ownLabelPath(path, format);
  const stem = list.slice(0, -LISTS[format].ending.length);
  const twin = stem + LISTS[format].extension;
  const belongsToTwin = twin !== path && existsSync(twin);
  if (!existsSync(list) || (existsSync(path) && !belongsToTwin)) return;
  throw new InputError(
    `The words of ${path} would replace ${list}, which ${belongsToTwin ? `belongs to ${twin}` : "is another file's"}. Remove it, or give the output another name.`,
    { code: "WOULD_OVERWRITE", path: list },
  );
}

/** Refuses an output that names the list of a file of bare numbers. */
export function checkIsNoLabelList(path: string): void {
  for (const { extension, ending } of Object.values(LISTS)) {
    const stem = path.endsWith(ending) && existsSync(path) ? path.slice(0, -ending.length) : undefined;
    const owner = stem && [stem + extension, stem].find((name) => statSync(name, { throwIfNoEntry: false })?.isFile());
    if (owner)
      throw new InputError(`${path} holds the words of ${owner}. Give the output another name.`, {
        code: "WOULD_OVERWRITE",
        path,
      });
  }
}

/** Where the list may lie, by our convention and by other tools'. The list of another file that `exists` is left out. */
export function labelPaths(
  path: string,
  format?: BareFormat,
  exists: (path: string) => boolean = () => false,
): string[] {
  const unpacked = path.replace(/\.(gz|bz2|xz)$/i, "");
  const stem = unpacked.replace(/\.[^./\\]*$/, "");
  const own = format ? [path, unpacked].map((name) => ownLabelPath(name, format)) : [];
  const lists = format === "projector" ? [LISTS.projector, LISTS.npy] : [LISTS.npy, LISTS.projector];
  const unclaimed = lists
    .filter(({ extension }) => !format || stem + extension === unpacked || !exists(stem + extension))
    .map(({ ending }) => ending);
  const folder = stem.slice(0, stem.length - basename(stem).length);
  const [, prefix] = /^(.*)(?:tensors?|vectors|vecs|embeddings?)$/.exec(basename(stem)) ?? [];
  const twins = prefix === undefined ? [] : ["metadata.tsv", "meta.tsv", "words.txt", "vocab.txt"];
  const endings = [...unclaimed, ".words", ".vocab", ".vocab.txt", "_metadata.tsv"];
  return [...own, ...endings.map((ending) => stem + ending), ...twins.map((twin) => folder + prefix + twin)];
}
