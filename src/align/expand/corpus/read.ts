// Reads a corpus as a base spells its words.
import type { Embedding } from "../../../embedding/embedding.js";
import { InputError } from "../../../errors.js";
import { optionText, resolveOptions } from "../../../options.js";
import type { Pool } from "../../../runtime/pool.js";
import { encodeCorpus } from "../../../text/corpus/encode.js";
import { type Corpus, corpusName } from "../../../text/corpus/sources.js";
import type { Spool } from "../../../text/corpus/spool.js";
import { corpusOptionsFor } from "../../../text/corpus/word-counts.js";
import { corpusOptions, termOptions } from "../../../text/options.js";
import { type EncodedTerm, findTerms, Spacing } from "../../../text/terms/find-terms.js";
import { writeTerms } from "../../../text/terms/terms.js";
import { conventionsOf } from "../../../text/tokenizer/conventions.js";
import { joinUserDictionaries } from "../../../text/tokenizer/japanese/user-dictionary.js";
import { Tokenizer } from "../../../text/tokenizer/tokenizer.js";
import { counted } from "../../../wording.js";
import type { ExpandOptions } from "../../options.js";

export interface ReadCorpus {
  readonly name: string;
  readonly spool: Spool;
  /** By id. The terms come after the tokens, and their occurrences are also those of their pieces. */
  readonly words: readonly string[];
  readonly counts: readonly number[];
  readonly terms: readonly EncodedTerm[];
  /** How the text was split, with the terms as user entries. Absent if it came as tokens. */
  readonly tokenizer?: Tokenizer;
}

/** Options that are given win over the base's stored settings, and those over what its words show. */
function readingFor(base: Embedding, donors: readonly Embedding[], options: ExpandOptions) {
  const stored = corpusOptionsFor([base, ...donors], options);
  // Text that came as tokens says nothing of how prose is to be split, nor of what had been done to it.
  const wasTokens = stored.tokenizer === "whitespace" && options.tokenizer === undefined;
  if (base.textSettings && !wasTokens) return { chosen: stored, inferred: [] };
  const { lowercase, lemma, phrases } = conventionsOf(base.words, (word) => base.vocabulary.find(word) !== undefined);
  const chosen = { ...stored, tokenizer: wasTokens ? undefined : stored.tokenizer };
  const inferred: string[] = [];
  if (lowercase && options.lowercase === undefined) {
    chosen.lowercase = true;
    inferred.push(`is in lower case (${optionText("lowercase")})`);
  }
  if (phrases && !stored.phrases) {
    chosen.phrases = phrases;
    inferred.push(`joins ${counted(phrases.length, "phrase")}`);
  }
  return { chosen, inferred, prefersLemma: lemma && options.lemma === undefined };
}

export async function readCorpus(
  corpus: Corpus,
  [base, ...donors]: readonly Embedding[],
  options: ExpandOptions,
  { pool, spool }: { pool: Pool; spool: Spool },
): Promise<ReadCorpus> {
  const { chosen, inferred, prefersLemma } = readingFor(base, donors, options);
  const spacing = new Spacing();
  const findsTerms = options.terms !== false;
  const { table, tokenizer, isTokenArrays } = await encodeCorpus(
    corpus,
    { ...chosen, ...resolveOptions(corpusOptions, chosen) },
    {
      pool,
      spool,
      marksDocuments: true,
      reading: { prefersLemma, onPiece: (piece) => findsTerms && spacing.add(piece) },
    },
  );
  const name = corpusName(corpus);
  if (table.size === 0) throw new InputError(`${name} has no words.`, { code: "EMPTY_INPUT", path: name });
  const { words, counts } = table.list();
  if (isTokenArrays) return { name, spool, words, counts, terms: [] };

  const { settings } = tokenizer;
  if (prefersLemma && settings.lemma) inferred.push(`has base forms (${optionText("lemma")})`);
  if (inferred.length > 0) options.onNotice?.(`The base ${inferred.join(" and ")}, so the text is read that way.`);
  // With some parts of speech left out, tokens that follow each other were not next to each other.
  const terms =
    findsTerms && settings.tokenizer === "japanese" && !settings.pos
      ? findTerms(spool, { words, counts }, { settings, spacing, minCount: termOptions.minCount.fallback })
      : [];
  const found = terms.length > 0 ? { name: "terms", entries: writeTerms(terms) } : undefined;
  const userDictionary = joinUserDictionaries([base.textSettings?.userDictionary, settings.userDictionary, found]);
  return {
    name,
    spool,
    words: words.concat(terms.map(({ word }) => word)),
    counts: counts.concat(terms.map(({ count }) => count)),
    terms,
    tokenizer: new Tokenizer({ ...settings, userDictionary }),
  };
}
