// How an embedding that stores no settings spells its words, as its vocabulary shows.
import { JOINER, type Phrase } from "./phrases.js";

const SAMPLE = 20_000;
/** Rarer phrases would cost more to list than they add. */
const MOST_PHRASE_ROWS = 300_000;
/** Common inflected stems, each with its base form. */
const STEMS = {
  まし: "ます",
  でし: "です",
  なかっ: "ない",
  思っ: "思う",
  言っ: "言う",
  使っ: "使う",
  行っ: "行く",
  持っ: "持つ",
  書い: "書く",
};
const JOINED = /^[\p{L}\p{N}.'-]+(?:_[\p{L}\p{N}.'-]+)+$/u;

export interface Conventions {
  readonly lowercase: boolean;
  /** Whether Japanese words are in their base forms. */
  readonly lemma: boolean;
  readonly phrases?: readonly Phrase[];
}

export function conventionsOf(words: readonly string[], has: (word: string) => boolean): Conventions {
  const cased = words.slice(0, SAMPLE).filter((word) => word.toLowerCase() !== word.toUpperCase());
  const capitalised = cased.filter((word) => word !== word.toLowerCase());
  const stems = Object.entries(STEMS).filter(([, lemma]) => has(lemma));
  const frequent = words.slice(0, MOST_PHRASE_ROWS);
  const joined = frequent.filter((word) => word.includes(JOINER) && JOINED.test(word));
  const phrases = joined.map((word) => ({ words: word.split(JOINER) })).filter((phrase) => phrase.words.every(has));
  return {
    lowercase: cased.length >= 20 && capitalised.length < 0.005 * cased.length,
    lemma: stems.length >= 2 && stems.filter(([stem]) => has(stem)).length < stems.length / 3,
    // A few words with an underscore are names from programs or addresses.
    phrases: phrases.length > 0.005 * frequent.length ? phrases : undefined,
  };
}
