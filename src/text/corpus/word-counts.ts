import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import { type Given, type Hooks, pickOptions, resolveOptions } from "../../options.js";
import { Pool } from "../../runtime/pool.js";
import { corpusOptions } from "../options.js";
import { textOptions } from "../tokenizer/options.js";
import { countCorpus } from "./encode.js";
import { openCorpus } from "./open.js";
import { type Corpus, corpusName } from "./sources.js";
import type { WordTable } from "./word-table.js";

type CorpusOptions = Given<typeof corpusOptions> & Hooks;

/** The options that read a corpus as the first embedding that stores its settings was trained, unless `given` differ. */
export function corpusOptionsFor(embeddings: readonly Embedding[], given: CorpusOptions): CorpusOptions {
  const { signal, onNotice } = given;
  const [stored, ...others] = embeddings.flatMap(({ textSettings }) => textSettings ?? []);
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(stored)))
    onNotice?.("The embeddings were trained with different text settings. The corpus is split as for the first.");
  const phrases =
    given.phrases ?? (embeddings.find(({ textSettings }) => textSettings) ?? embeddings[0]).metadata.phrases;
  const asked = Object.entries(pickOptions(textOptions, given)).filter(([, value]) => value !== undefined);
  const overridesTokenizer = given.tokenizer && given.tokenizer !== stored?.tokenizer;
  const inherited = overridesTokenizer ? { lowercase: stored?.lowercase, normalize: stored?.normalize } : stored;
  return {
    ...pickOptions(corpusOptions, given),
    ...inherited,
    ...Object.fromEntries(asked),
    phrases,
    signal,
    onNotice,
  };
}

/** The words of a corpus, with their counts. */
export async function countWords(corpus: Corpus, options: CorpusOptions): Promise<WordTable> {
  const settings = { ...options, ...resolveOptions(corpusOptions, options) };
  const table = await Pool.use(settings.threads, settings.signal, async (pool) =>
    countCorpus((await openCorpus(corpus, settings, pool.size)).jobs, pool),
  );
  if (table.size === 0)
    throw new InputError(`There is nothing to count: ${corpusName(corpus)} has no words.`, {
      code: "EMPTY_INPUT",
      path: corpusName(corpus),
    });
  return table;
}
