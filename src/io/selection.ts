// The words that `words` and `wordsIn` keep of a vector file.
import type { Tokenizer } from "../text/tokenizer/tokenizer.js";
import type { LoadOptions } from "./options.js";
import { readWords } from "./tables/word-list.js";

/** The corpus is split as the file's own text was. */
async function wordsOfCorpus(
  path: string,
  tokenizer: Tokenizer | undefined,
  { encoding, replaceInvalid, signal }: LoadOptions,
): Promise<string[]> {
  const { corpusOptionsFor, countWords } = await import("../text/corpus/word-counts.js");
  const options = corpusOptionsFor([{ metadata: { tokenizer } }], { encoding, replaceInvalid, signal });
  const counted = await countWords(path, options, { keepsTokens: true });
  const words = counted.table.list().words.slice(1);
  if (!tokenizer?.stored || counted.tokenizer.settings.tokenizer === tokenizer.stored.tokenizer) return words;
  // Text that only looks like tokens must not lose the words that the file's tokenizer finds in it.
  return words.concat(tokenizer.split(words.join("\n")));
}

export async function selectedWords(options: LoadOptions, tokenizer?: Tokenizer): Promise<Set<string>> {
  const { words = [], wordsIn, encoding = "utf-8" } = options;
  const listed = await readWords(words, { ...options, encoding }, () => true);
  return new Set(wordsIn ? listed.concat(await wordsOfCorpus(wordsIn, tokenizer, options)) : listed);
}
