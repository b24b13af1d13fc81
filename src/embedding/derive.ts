// Every embedding that is made from another is made here, so that nothing is lost by being forgotten.
import type { Evidence } from "../graph/evidence.js";
import { NodeLists } from "../graph/node-lists.js";
import { DenseRows } from "../storage/dense-rows.js";
import type { Contents, Metadata } from "./metadata.js";

/** A part that is left out is kept. One that is given as `undefined` is dropped. */
export type Changes = Partial<Metadata & Pick<Contents, "vocabulary" | "matrix">>;

const NEW_WORD = -1;

/** Of a row that is copied, the first copy counts. */
const rowsByOld = (oldRows: readonly number[]) => new Map(oldRows.map((old, row) => [old, row] as const).reverse());

function evidenceAmong({ pairs, weights }: Evidence, oldRows: readonly number[]): Evidence {
  const newRows = rowsByOld(oldRows);
  const isKept = (pair: number) => newRows.has(pairs[2 * pair]) && newRows.has(pairs[2 * pair + 1]);
  return {
    pairs: pairs.filter((_, at) => isKept(at >> 1)).map((old) => newRows.get(old) as number),
    weights: weights.filter((_, pair) => isKept(pair)),
  };
}

/** A node whose parent is left out is linked to its nearest ancestors that are kept. */
function edgesAmong(edges: Uint32Array, oldRows: readonly number[]): Uint32Array {
  const newRows = rowsByOld(oldRows);
  const above = NodeLists.fromPairs(1 + edges.reduce((a, b) => Math.max(a, b), 0), edges);
  const pairs: number[] = [];
  for (const [old, row] of newRows) {
    const reached = new Set(old >= 0 && old < above.nodeCount ? above.of(old) : []);
    for (const node of reached) {
      if (newRows.has(node)) pairs.push(row, newRows.get(node) as number);
      else for (const parent of above.of(node)) reached.add(parent);
    }
  }
  return Uint32Array.from(pairs);
}

/** The parts that refer to rows, for a vocabulary whose row i was row `oldRows[i]`. */
export function renumbered(
  { edges, evidence, provenance, outputs, ...rest }: Metadata,
  oldRows: readonly number[],
): Metadata {
  const withZeros = outputs?.concat(DenseRows.zeros(1, outputs.dim));
  return {
    ...rest,
    edges: edges && edgesAmong(edges, oldRows),
    evidence: evidence && evidenceAmong(evidence, oldRows),
    provenance: provenance && {
      names: provenance.names,
      donors: Uint32Array.from(oldRows, (old) => provenance.donors[old] ?? 0),
      confidences: Float32Array.from(oldRows, (old) => provenance.confidences[old] ?? 0),
      counts: provenance.counts && Float64Array.from(oldRows, (old) => provenance.counts?.[old] ?? 0),
    },
    outputs: withZeros?.gather(oldRows.map((old) => (old === NEW_WORD ? withZeros.rowCount - 1 : old))),
  };
}

/**
 * Keeps all of `source` that it is not told to change. With another vocabulary, each word takes its edges, its origin
 * and its output vector along to its new row.
 */
export function derive(
  source: Contents,
  { vocabulary = source.vocabulary, matrix = source.matrix, ...changed }: Changes,
): Contents {
  let kept: Metadata = {
    ...source.metadata,
    ...Object.fromEntries(Object.keys(changed).map((part) => [part, undefined])),
  };
  if (vocabulary !== source.vocabulary && (kept.edges || kept.provenance || kept.outputs)) {
    const old = source.vocabulary;
    kept = renumbered(
      kept,
      vocabulary.words.map((word, row) => (old.words[row] === word ? row : (old.find(word) ?? NEW_WORD))),
    );
  }
  return { vocabulary, matrix, metadata: { ...kept, ...changed } };
}

/** The aliases whose word has a row. */
export function liveAliases({ vocabulary, metadata }: Contents): [alias: string, word: string][] | undefined {
  return metadata.aliases && [...metadata.aliases].filter(([, word]) => vocabulary.find(word) !== undefined);
}

/** Each alias as a word, with a copy of its word's row and origin. One that has a row of its own stays an alias. */
export function withAliasRows(source: Contents): Contents {
  const { vocabulary, metadata } = source;
  const aliases = liveAliases(source) ?? [];
  const copies = aliases.filter(([alias]) => vocabulary.find(alias) === undefined);
  const left = aliases.filter(([alias]) => vocabulary.find(alias) !== undefined);
  const rows = copies.map(([, word]) => vocabulary.require(word));
  const matrix = DenseRows.from(source.matrix);
  return {
    vocabulary: vocabulary.concat(copies.map(([alias]) => alias)),
    matrix: matrix.concat(matrix.gather(rows)),
    metadata: {
      ...renumbered(metadata, [...vocabulary.words.keys(), ...rows]),
      edges: metadata.edges,
      aliases: left.length > 0 ? new Map(left) : undefined,
    },
  };
}
