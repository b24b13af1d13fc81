import { InputError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { Pool } from "../runtime/pool.js";
import { kMeans } from "../search/k-means.js";
import { counted } from "../wording.js";
import type { Embedding } from "./embedding.js";
import { tangentRows } from "./geometry.js";
import { type ClassOptions, classOptions } from "./options.js";

/**
 * Sorts the words into classes by cosine. Each class lists its words in row order, and so do the classes their first.
 * @example const groups = await classes(embedding, { classes: 200 })
 */
export async function classes(embedding: Embedding, options: ClassOptions = {}): Promise<string[][]> {
  const { classes: count, iterations, seed, threads } = resolveOptions(classOptions, options);
  if (count > embedding.size)
    throw new InputError(`${counted(embedding.size, "word")} cannot fill ${count} classes. Lower \`classes\`.`, {
      code: "TOO_FEW_WORDS",
      found: embedding.size,
      expected: count,
    });
  const { signal } = options;
  const members = await Pool.use(threads, signal, (pool) =>
    kMeans(tangentRows(embedding), { count, iterations, seed, signal }, pool),
  );
  const groups = new Map<number, string[]>();
  for (const [row, word] of embedding.words.entries()) {
    if (!groups.get(members[row])?.push(word)) groups.set(members[row], [word]);
  }
  return [...groups.values()];
}
