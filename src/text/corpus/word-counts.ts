import { InputError } from "../../errors.js";
import { type Given, type Hooks, pickOptions, resolveOptions } from "../../options.js";
import { Pool } from "../../runtime/pool.js";
import { corpusOptions } from "../options.js";
import { textOptionsFor } from "../tokenizer/combine.js";
import type { Tokenizer } from "../tokenizer/tokenizer.js";
import { countCorpus } from "./encode.js";
import { openCorpus, type Reading } from "./open.js";
import { type Corpus, corpusName } from "./sources.js";
import type { WordTable } from "./word-table.js";

type CorpusOptions = Given<typeof corpusOptions> & Hooks;

function rulesOf({ settings }: Tokenizer): string {
  const { tokenizer, lemma, pos, lowercase, normalize, mecabDictionary, userDictionary } = settings;
  return JSON.stringify([tokenizer, lemma, pos, lowercase, normalize, mecabDictionary?.name, userDictionary?.name]);
}

/** The options that read a corpus as the first of some embeddings that stores its settings does, unless `given` differ. */
export function corpusOptionsFor(
  embeddings: readonly { metadata: { tokenizer?: Tokenizer } }[],
  given: CorpusOptions,
): CorpusOptions {
  const { signal, onNotice } = given;
  const tokenizers = embeddings.flatMap(({ metadata }) => metadata.tokenizer ?? []);
  const stored = tokenizers.filter((tokenizer) => tokenizer.stored);
  if (new Set(stored.map(rulesOf)).size > 1)
    onNotice?.("The embeddings were trained with different text settings. The corpus is split as for the first.");
  return {
    ...pickOptions(corpusOptions, given),
    ...textOptionsFor(stored[0] ?? tokenizers[0], given),
    signal,
    onNotice,
  };
}

/** The words of a corpus with their counts, and the tokenizer that found them. */
export async function countWords(
  corpus: Corpus,
  options: CorpusOptions,
  reading?: Reading,
): Promise<{ table: WordTable; tokenizer: Tokenizer }> {
  const settings = { ...options, ...resolveOptions(corpusOptions, options) };
  return Pool.use(settings.threads, settings.signal, async (pool) => {
    const { tokenizer, jobs } = await openCorpus(corpus, settings, pool.size, reading);
    const table = await countCorpus(jobs, pool);
    if (table.size > 0) return { table, tokenizer };
    const path = corpusName(corpus);
    throw new InputError(`There is nothing to count: ${path} has no words.`, { code: "EMPTY_INPUT", path });
  });
}
