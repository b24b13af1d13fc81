// The text settings of a call or of a result that has several embeddings behind it.
import { type Given, pickOptions } from "../../options.js";
import { joinUserDictionaries, withWordsAlone } from "./japanese/user-dictionary.js";
import { type TextSettings, textOptions } from "./options.js";
import type { Phrase } from "./phrases.js";
import { Tokenizer } from "./tokenizer.js";

type TextOptions = Given<typeof textOptions> & { phrases?: string | readonly Phrase[] };

function allPhrases(all: readonly TextSettings[]): readonly Phrase[] | undefined {
  const phrases = new Map(
    all.flatMap(({ phrases = [] }) =>
      phrases.map((phrase) => [`${phrase.pass ?? 1} ${phrase.words.join(" ")}`, phrase] as const),
    ),
  );
  return phrases.size > 0 ? [...phrases.values()] : undefined;
}

/**
 * A tokenizer that finds the words of all. The first that is stored gives the rules. The others add only what finds
 * more words: Japanese analysis, base forms, the entries of user dictionaries, and phrases.
 */
export function combineTokenizers(given: readonly (Tokenizer | undefined)[]): Tokenizer | undefined {
  const tokenizers = given.filter((tokenizer) => tokenizer !== undefined);
  const first = tokenizers.find(({ stored }) => stored) ?? tokenizers[0];
  if (tokenizers.length < 2) return first;
  const japanese = tokenizers.flatMap(({ stored }) => (stored?.tokenizer === "japanese" ? stored : []));
  const { mecabDictionary } = japanese[0] ?? {};
  const userDictionaries = japanese.map(({ mecabDictionary: own, userDictionary }) =>
    own?.name === mecabDictionary?.name ? userDictionary : userDictionary && withWordsAlone(userDictionary),
  );
  const phrases = allPhrases(tokenizers.map(({ settings }) => settings));
  const analysis = japanese.length > 0 && {
    tokenizer: "japanese" as const,
    lemma: japanese.some(({ lemma }) => lemma),
    mecabDictionary,
    userDictionary: joinUserDictionaries(userDictionaries),
  };
  return new Tokenizer({ ...first.settings, ...analysis, ...(phrases && { phrases }) }, !first.stored);
}

/** The options that split text as `tokenizer` does, but for those that are given. */
export function textOptionsFor(tokenizer: Tokenizer | undefined, given: TextOptions): TextOptions {
  const { stored, settings } = tokenizer ?? {};
  const asked = Object.entries(pickOptions(textOptions, given)).filter(([, value]) => value !== undefined);
  const overridesTokenizer = given.tokenizer && given.tokenizer !== stored?.tokenizer;
  const inherited = overridesTokenizer
    ? { lowercase: stored?.lowercase, normalize: stored?.normalize, textRules: stored?.textRules }
    : stored;
  return { ...inherited, ...Object.fromEntries(asked), phrases: given.phrases ?? settings?.phrases };
}
