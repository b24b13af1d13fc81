import type { Objective } from "../embedding/metadata.js";
import type { Space } from "../embedding/options.js";
import type { VectorType } from "../math/vector.js";
import { readPath } from "./load.js";
import type { Format, LoadOptions } from "./options.js";
import { RowSpool } from "./reading/row-spool.js";

export interface FileInfo {
  format: Format;
  space: Space;
  /** What a hyperbolic embedding's points were placed for, where the file says so. */
  objective?: Objective;
  words: number;
  dim: number;
  hasCounts: boolean;
  hasOutputs: boolean;
  /** The lengths of its character n-grams, such as "3-6". */
  subwords?: string;
  /** How many words `expand` added from each donor. */
  donors?: { name: string; words: number }[];
  firstWords: string[];
}

/** Checks a vector file to its end, and says what it holds. */
export async function info(path: string, options: LoadOptions = {}): Promise<FileInfo> {
  const store = (dim: number, Values: VectorType) => new RowSpool(dim, Values);
  const {
    format,
    vocabulary: { words, counts },
    matrix,
    metadata,
  } = await readPath(path, options, { store });
  const { space, subwords, provenance, outputs } = metadata;
  return {
    format,
    space,
    objective: metadata.objective,
    words: words.length,
    dim: matrix.dim,
    hasCounts: Boolean(counts),
    hasOutputs: Boolean(outputs),
    subwords: subwords?.lengths,
    donors: provenance?.names.map((name, index) => ({
      name,
      words: provenance.donors.filter((donor) => donor === index + 1).length,
    })),
    firstWords: words.slice(0, 10),
  };
}
