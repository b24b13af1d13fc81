import { Embedding, type Neighbor } from "../embedding/embedding.js";
import { tangentRows } from "../embedding/geometry.js";
import { type BatchOptions, translateOptions } from "../embedding/options.js";
import { InputError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { Pool } from "../runtime/pool.js";
import { rankAll } from "../search/batch.js";
import { CSLS_CANDIDATES, hubPenalties } from "./csls.js";

/**
 * The words of `target` that best match each word of `aligned`, by CSLS. Scores are 2·cos less both words' mean cosines
 * with their ten nearest on the other side.
 * @example await translate(english, japanese, ["temple"], { top: 3 })
 */
export async function translate(
  aligned: Embedding,
  target: Embedding,
  words: readonly string[],
  options: BatchOptions = {},
): Promise<Neighbor[][]> {
  const { top, threads } = resolveOptions(translateOptions, options);
  if (aligned.dim !== target.dim || aligned.space !== target.space)
    throw new InputError("The two embeddings lie in different spaces. Run align first.", { code: "WRONG_SPACE" });
  const queries = tangentRows(
    Embedding.from(
      words.map((word, index) => [String(index), aligned.vector(word)]),
      { space: aligned.space },
    ),
  );
  const candidates = tangentRows(target).slice(0, CSLS_CANDIDATES);
  return Pool.use(threads, options.signal, async (pool) => {
    const own = await hubPenalties(queries, candidates, pool);
    const {
      rows,
      scores,
      top: count,
    } = await rankAll(candidates, queries, top, pool, await hubPenalties(candidates, tangentRows(aligned), pool));
    return words.map((_, index) =>
      Array.from({ length: count }, (_, place) => ({
        word: target.words[rows[index * count + place]],
        score: 2 * (scores[index * count + place] - own[index]),
      })),
    );
  });
}
