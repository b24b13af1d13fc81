import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { explainSystemError } from "../errors.js";
import { Random } from "../math/random.js";
import { pickOptions, resolveOptions } from "../options.js";
import { rankByCosine, type Tiled } from "../search/nearest.js";
import { roundedRows } from "../storage/quantize.js";
import { descriptorOf } from "./bytes/descriptor.js";
import { openNameless } from "./bytes/nameless-file.js";
import { readPath } from "./load.js";
import { type LoadOptions, loadOptions, type SaveOptions, saveOptions } from "./options.js";
import { RowSpool } from "./reading/row-spool.js";
import { checkOutput, writeOutput } from "./save.js";

const RECALL_QUERIES = 200;
const RECALL_TOP = 10;

export interface Conversion {
  words: number;
  dim: number;
  /** With `precision`: the share of their 10 nearest neighbours that 200 random words keep. */
  recall?: number;
}

function neighborRecall(exact: Tiled, rounded: Tiled): number {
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
  const destination = await checkOutput(output, pickOptions(saveOptions, options));
  const spool = await openNameless(descriptorOf(output) === undefined ? dirname(output) : tmpdir());
  try {
    const loading = { ...pickOptions(loadOptions, options), signal, onNotice };
    const file = await readPath(input, loading, {
      store: (dim, Values) => new RowSpool(dim, Values, spool.fd),
      wantsOutputs: format === "fasttext",
    });
    // From a fastText model, .bin can only mean word2vec's.
    const words = await writeOutput(
      file,
      { ...destination, isImplied: destination.isImplied && file.format !== "fasttext" },
      options,
    );
    const { matrix } = file;
    const recall = precision === "float32" ? undefined : neighborRecall(matrix, roundedRows(matrix, precision));
    return { words, dim: matrix.dim, recall };
  } catch (error) {
    throw explainSystemError(error, "write", output);
  } finally {
    await spool.close();
  }
}
