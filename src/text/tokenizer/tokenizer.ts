import { type Given, resolveOptions } from "../../options.js";
import { chooseTokenizer, tokenizerForWords } from "./choose.js";
import { Chunker } from "./chunker.js";
import { HAS_ANALYSER, openDictionaries } from "./japanese/analyser.js";
import { joinKnown } from "./longest-match.js";
import { hasOtherLines } from "./mixed.js";
import { normalizeText, withLineFeeds } from "./normalize.js";
import { type TextChoices, type TextSettings, textOptions } from "./options.js";
import { JOINER, type Phrase } from "./phrases.js";
import { createSplitter, type Splitter, tokensOf } from "./splitter.js";

const ENDING = /^\p{sc=Hiragana}{1,3}$/u;
const LONGEST_QUERY = 1000;

/** Turns text into the words of an embedding, on the calling thread. A dictionary is loaded when it is first needed. */
export class Tokenizer {
  readonly settings: TextSettings;
  /** The settings, unless they were only inferred from a vocabulary. */
  readonly stored?: TextSettings;
  /** Whether the settings ask for the Japanese analyser, and this build has none. */
  readonly #lacksAnalyser: boolean;
  #splitter?: Splitter;
  #mixedSplitter?: Splitter;
  #speller?: Splitter;

  constructor(settings: TextSettings, isInferred = false) {
    // Without the analyser, Japanese is split by the engine's own segmenter and keeps its endings.
    const isServed = HAS_ANALYSER || settings.tokenizer !== "japanese";
    const { lowercase, normalize, textRules, phrases } = settings;
    this.settings = isServed
      ? settings
      : { tokenizer: "words", lemma: false, lowercase, normalize, textRules, phrases };
    this.#lacksAnalyser = !isServed;
    this.stored = isInferred ? undefined : this.settings;
  }

  /** Reads the dictionaries that are given as paths, so that the tokenizer no longer depends on where they lie. */
  static fromChoices(
    choices: TextChoices,
    tokenizer: TextSettings["tokenizer"],
    phrases?: readonly Phrase[],
  ): Tokenizer {
    const { lemma, pos, lowercase, normalize, textRules } = choices;
    // Lines that do not go through the analyser have no parts of speech.
    const mixed = (choices.mixed || (choices.tokenizer === "auto" && textRules > 1)) && !pos;
    return new Tokenizer({
      tokenizer,
      mixed,
      textRules,
      lemma,
      pos,
      lowercase,
      normalize,
      ...openDictionaries(choices),
      ...(phrases && { phrases }),
    });
  }

  /** For an embedding that does not say how its text was split. */
  static inferred(words: readonly string[], phrases?: readonly Phrase[]): Tokenizer {
    return new Tokenizer(
      { tokenizer: tokenizerForWords(words), lemma: false, lowercase: false, normalize: true, phrases },
      true,
    );
  }

  /** An inferred tokenizer may differ from the one that made the words, so it leaves whole what `isWord` knows. */
  split(text: string, isWord?: (piece: string) => boolean): string[] {
    const splitter = this.#splitterFor(text);
    if (this.#lacksAnalyser && isWord) return joinKnown(this.#tokens(splitter, text), isWord);
    if (this.stored || !isWord) return this.#tokens(splitter, text);
    const pieces = text.split(/[ \t\n\r]+/);
    const tokens = pieces.flatMap((piece) =>
      isWord(piece) ? piece : this.#tokens({ ...splitter, phrases: [] }, piece),
    );
    return this.settings.phrases ? this.#tokens(splitter, tokens) : tokens;
  }

  /**
   * Spells a query word as training would have: 食べました as 食べる, ＰＣ as PC, and new york as new_york, which is also
   * how published files spell their phrases.
   */
  spell(word: string): string {
    const settings = this.stored;
    const plain = (settings ? normalizeText(word, settings) : word).trim().replace(/ +/g, JOINER);
    if (settings?.tokenizer !== "japanese" || !(settings.lemma || settings.phrases) || word.length > LONGEST_QUERY)
      return plain;
    this.#speller ??= createSplitter({ ...settings, pos: undefined });
    const [stem = plain, ...endings] = tokensOf(this.#speller, word);
    return endings.every((ending) => settings.lemma && ENDING.test(ending)) ? stem : plain;
  }

  #splitterFor(text: string): Splitter {
    const { settings } = this;
    if (settings.mixed && hasOtherLines(text, settings.tokenizer)) {
      this.#mixedSplitter ??= createSplitter(settings, true);
      return this.#mixedSplitter;
    }
    this.#splitter ??= createSplitter(settings);
    return this.#splitter;
  }

  #tokens(splitter: Splitter, content: string | readonly string[]): string[] {
    const chunker = new Chunker(this.settings.tokenizer);
    chunker.add(typeof content === "string" ? withLineFeeds(content) : content);
    return restoreSurrogates(
      chunker.finish().flatMap((chunk) => tokensOf(splitter, chunk)),
      String(content),
    );
  }
}

/**
 * A function that splits one text at a time, on the calling thread. With `auto`, it chooses anew for each text.
 * @example createTokenizer({ lemma: true })("猫が魚を食べた") // ["猫", "が", "魚", "を", "食べる", "た"]
 */
export function createTokenizer({
  phrases,
  ...options
}: Given<typeof textOptions> & { phrases?: readonly Phrase[] } = {}): (text: string) => string[] {
  const choices = resolveOptions(textOptions, options);
  const tokenizers: Record<string, Tokenizer> = {};
  return (text) => {
    const kind = chooseTokenizer(choices, text.slice(0, 2 ** 16));
    tokenizers[kind] ??= Tokenizer.fromChoices(choices, kind, phrases);
    return tokenizers[kind].split(text);
  };
}

/** UTF-8 has no lone surrogates, so they come back from the splitter as U+FFFD. */
function restoreSurrogates(tokens: string[], text: string): string[] {
  const originals = /\p{Surrogate}/u.test(text) ? text.match(/[\p{Surrogate}\ufffd]/gu) : null;
  if (!originals || originals.length !== tokens.join("").split("\ufffd").length - 1) return tokens;
  let next = 0;
  return tokens.map((token) => token.replaceAll("\ufffd", () => originals[next++]));
}
