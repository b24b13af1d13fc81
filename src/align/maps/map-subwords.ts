// An unknown word's vector is the mean of its n-grams' rows, and only an affine map commutes with a mean. So the table
// is moved by the affine map that comes nearest to the real one on such means.
import { Subwords } from "../../embedding/subwords.js";
import type { Pool } from "../../runtime/pool.js";
import { type DenseRows, DenseRowsBuilder } from "../../storage/dense-rows.js";
import { fitProjection } from "./fit.js";
import { PairedSpaces } from "./moments.js";
import { type Projection, project } from "./projection.js";

const SAMPLE_WORDS = 20_000;

/** `words` and `vectors` are the embedding's own, before the map. */
export async function mapSubwords(
  subwords: Subwords,
  words: readonly string[],
  vectors: DenseRows,
  projection: Projection,
  pool: Pool,
): Promise<Subwords> {
  const { rule, table, buckets } = subwords;
  const builder = new DenseRowsBuilder(table.dim);
  const step = Math.ceil(words.length / SAMPLE_WORDS);
  for (let row = 0; row < words.length; row += step)
    builder.append().set(subwords.guess(words[row]) ?? vectors.row(row));
  const means = builder.finish();
  const rows = Array.from({ length: means.rowCount }, (_, row) => row);
  // As rows after the embedding's own, so that they get the length of its rarest words.
  const mapped = await project(
    projection,
    vectors.concat(means),
    rows.map((row) => words.length + row),
    pool,
  );
  const affine = await fitProjection(new PairedSpaces(means, mapped.vectors, pool), [{ source: rows, target: rows }], {
    method: "mse",
  });
  const moved = await project(
    affine,
    table,
    Array.from({ length: table.rowCount }, (_, row) => row),
    pool,
  );
  return new Subwords(rule, moved.vectors, buckets);
}
