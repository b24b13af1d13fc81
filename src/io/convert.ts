import { dirname } from "node:path";
import { explainSystemError } from "../errors.js";
import { Random } from "../math/random.js";
import { pickOptions, resolveOptions } from "../options.js";
import { rankByCosine } from "../search/nearest.js";
import type { RowSource } from "../storage/dense-rows.js";
import { roundedRows } from "../storage/quantized-rows.js";
import { openNameless } from "./bytes/nameless-file.js";
import { readPath } from "./load.js";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "./options.js";
import { PassingRows } from "./row-spool.js";
import { checkOutput, saveContents } from "./save.js";

const RECALL_QUERIES = 200;
const RECALL_TOP = 10;

export interface Conversion {
  words: number;
  dim: number;
  /** With `precision`: the share of their 10 nearest neighbours that 200 random words keep. */
  recall?: number;
}

function neighborRecall(exact: RowSource, rounded: RowSource): number {
  const { dim, rowCount } = exact;
  const sample = new Random(1).sample(rowCount, RECALL_QUERIES).sort();
  const [before, after] = [exact, rounded].map((matrix) => {
    const queries = new Float32Array(sample.length * dim);
    let next = 0;
    for (const { first, values } of matrix.tiles(1024)) {
      for (; (sample[next] - first) * dim < values.length; next++)
        queries.set(values.subarray((sample[next] - first) * dim).subarray(0, dim), next * dim);
    }
    const { rows, top } = rankByCosine(matrix, queries, RECALL_TOP + 1);
    return Array.from(sample, (own, index) =>
      rows.subarray(index * top, (index + 1) * top).filter((row) => row !== own),
    );
  });
  const kept = before.flatMap((rows, index) => Array.from(rows, (row) => after[index].includes(row)));
  return kept.length > 0 ? kept.filter(Boolean).length / kept.length : 1;
}

/** Rewrites a vector file in another format. The rows wait in a temporary file beside the output, not in memory. */
export async function convert(
  input: string,
  output: string,
  options: LoadOptions & SaveOptions = {},
): Promise<Conversion> {
  const { signal, onNotice } = options;
  const { format, precision } = resolveOptions({ ...loadOptions, ...saveOptions }, options);
  const named = (await checkOutput(output, { format, precision })).format;
  const spool = await openNameless(dirname(output));
  try {
    const loading = { ...pickOptions(loadOptions, options), signal, onNotice };
    const file = await readPath(input, loading, { store: (dim, Values) => new PassingRows(dim, Values, spool.fd) });
    // From a fastText model, .bin can only mean word2vec's.
    await saveContents(file, output, {
      format: file.format === "fasttext" ? named : format,
      precision,
      signal,
      onNotice,
    });
    const { matrix } = file;
    const recall = precision === "float32" ? undefined : neighborRecall(matrix, roundedRows(matrix, precision));
    return { words: matrix.rowCount, dim: matrix.dim, recall };
  } catch (error) {
    throw explainSystemError(error, "write", output);
  } finally {
    await spool.close();
  }
}
