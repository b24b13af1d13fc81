import { InputError } from "../../errors.js";
import { resolveOptions } from "../../options.js";
import { Pool } from "../../runtime/pool.js";
import { encodeCorpus } from "../corpus/encode.js";
import { type Corpus, corpusName } from "../corpus/sources.js";
import { Spool } from "../corpus/spool.js";
import { type TermOptions, termOptions } from "../options.js";
import { findTerms, Spacing, type Term } from "./find-terms.js";

/** A user dictionary: one word a line. */
export function writeTerms(found: readonly Term[]): string {
  return found.map(({ word }) => `${word}\n`).join("");
}

/**
 * The names in Japanese text that the analyser cuts into pieces, the surest first.
 * @example const [{ word, count, pieces }] = await terms("articles/")
 */
export async function terms(corpus: Corpus, options: TermOptions = {}): Promise<Term[]> {
  const { minCount, top, ...reading } = resolveOptions(termOptions, options);
  const { signal, onNotice } = options;
  const spacing = new Spacing();
  return Spool.use((spool) =>
    Pool.use(reading.threads, signal, async (pool) => {
      const { table, tokenizer } = await encodeCorpus(
        corpus,
        { ...reading, phrases: undefined, signal, onNotice },
        { pool, spool, marksDocuments: true, reading: { onPiece: (piece) => spacing.add(piece) } },
      );
      const { settings } = tokenizer;
      if (settings.tokenizer !== "japanese") {
        const path = corpusName(corpus);
        throw new InputError(
          `Terms are found in Japanese without spaces, and ${path} has none. Phrases serve for other text.`,
          {
            code: "UNSUPPORTED",
            path,
          },
        );
      }
      return findTerms(spool, table.list(), { settings, spacing, minCount })
        .slice(0, top)
        .map(({ word, count, pieces }) => ({ word, count, pieces }));
    }),
  );
}
