import type { CorpusSettings } from "../options.js";
import { chooseTokenizer, guessTokenizer, japaneseOption } from "../tokenizer/choose.js";
import { type Chunk, Chunker } from "../tokenizer/chunker.js";
import { hasOtherLines } from "../tokenizer/mixed.js";
import type { Phrase } from "../tokenizer/phrases.js";
import { aliasTable, createSplitters } from "../tokenizer/splitter.js";
import { Tokenizer } from "../tokenizer/tokenizer.js";
import type { ChunkJob } from "./chunk-tasks.js";
import { type Corpus, type Piece, readPieces } from "./sources.js";

const SAMPLE_LENGTH = 2 ** 17;

const REASONS = {
  japanese: "the text is Japanese without spaces",
  words: "the text is prose",
  whitespace: "the text is already tokens",
};

export interface OpenCorpus {
  readonly tokenizer: Tokenizer;
  /** Whether it begins with arrays of tokens, which are taken as they are and so tell nothing about splitting. */
  readonly isTokenArrays: boolean;
  /** Of any `threadCount` jobs in a row, each has a splitter of its own. */
  readonly jobs: AsyncIterable<ChunkJob>;
}

export interface Reading {
  readonly showsTags?: boolean;
  /** Whether text that looks like tokens is split at spaces, whatever the settings say. */
  readonly keepsTokens?: boolean;
  /** Whether base forms are wanted if the text turns out to need the Japanese analyser. */
  readonly prefersLemma?: boolean;
  /** Tokens to replace, each with its word. */
  readonly aliases?: Iterable<readonly [string, string]>;
  readonly onPiece?: (piece: Piece) => void;
}

/** A phrase that was typed, and so has no pass, may hold what the tokenizer cuts, as "St. Louis" does. */
function asTokens(phrase: Phrase, tokenizer: Tokenizer): Phrase {
  const words = phrase.pass === undefined ? tokenizer.split(phrase.words.join(" ")) : [];
  return words.length > phrase.words.length ? { words } : phrase;
}

/** Reads the start of a corpus to choose its tokenizer, and returns all of it as jobs for threads. */
export async function openCorpus(
  corpus: Corpus,
  settings: CorpusSettings,
  threadCount: number,
  { showsTags = false, keepsTokens, prefersLemma, aliases, onPiece }: Reading = {},
): Promise<OpenCorpus> {
  const isForced = japaneseOption(settings) !== undefined;
  const given = settings.phrases;
  const phrases =
    typeof given === "string"
      ? await (await import("../phrases/phrase-list.js")).readPhrases(given, {
          ...settings,
          encoding: "utf-8",
          replaceInvalid: false,
        })
      : given;
  const dictionaries =
    settings.mecabDictionary || settings.userDictionary
      ? await (await import("../tokenizer/japanese/prepare.js")).prepareDictionaries(settings)
      : {};
  const pieces = readPieces(corpus, settings);
  const head: Piece[] = [];
  for (let length = 0; length < SAMPLE_LENGTH; ) {
    const { done, value } = await pieces.next();
    if (done) break;
    head.push(value);
    length += value.content.length || 1;
  }
  const texts = head.flatMap(({ content }) => (typeof content === "string" ? content.slice(0, SAMPLE_LENGTH) : []));
  const sample = texts.join("");
  const chosen =
    keepsTokens && guessTokenizer(sample) === "whitespace" ? "whitespace" : chooseTokenizer(settings, sample);
  // Base forms are Japanese ones, so prose at the start in another language does not decide.
  const kind = prefersLemma && chosen === "words" && settings.tokenizer === "auto" ? "japanese" : chosen;
  if (texts.length > 0) {
    if (settings.tokenizer === "auto" && !isForced)
      settings.onNotice?.(`Using \`tokenizer: "${kind}"\`: ${REASONS[kind]}.`);
    if (settings.normalize)
      settings.onNotice?.(
        "Widths and variants of characters are normalised, and URLs and ruby removed, unless `normalize: false` is given.",
      );
  }

  try {
    const choices = {
      ...settings,
      ...dictionaries,
      lemma: settings.lemma || (Boolean(prefersLemma) && kind === "japanese"),
    };
    const plain = Tokenizer.fromChoices(choices, kind);
    const isTyped = typeof given === "string" && settings.textRules > 1;
    const tokenizer = phrases
      ? new Tokenizer({
          ...plain.settings,
          phrases: isTyped ? phrases.map((phrase) => asTokens(phrase, plain)) : phrases,
        })
      : plain;
    const table = aliases && aliasTable(aliases);
    let splitters = createSplitters(tokenizer.settings, threadCount, showsTags);
    let hasMixed = false;
    const jobFor = (chunk: Chunk, thread: number): ChunkJob => {
      const isMixed = tokenizer.settings.mixed && !showsTags && typeof chunk === "string" && hasOtherLines(chunk, kind);
      if (isMixed && !hasMixed) {
        hasMixed = true;
        if (kind !== "japanese") splitters = createSplitters(tokenizer.settings, threadCount, false, true);
        settings.onNotice?.("Some lines are in another language. Each takes the tokenizer that it needs.");
      }
      return { chunk, splitter: { ...splitters[thread], isMixed, aliases: table } };
    };
    async function* jobs(): AsyncGenerator<ChunkJob> {
      const chunker = new Chunker(kind);
      let count = 0;
      const takeJobs = () => chunker.ready.splice(0).map((chunk) => jobFor(chunk, count++ % threadCount));
      const add = (piece: Piece) => {
        onPiece?.(piece);
        chunker.add(piece.content);
      };
      try {
        for (const piece of head.splice(0)) add(piece);
        for await (const piece of pieces) {
          add(piece);
          if (chunker.ready.length > 0) yield* takeJobs();
        }
        chunker.finish();
        yield* takeJobs();
      } finally {
        await pieces.return(undefined);
      }
    }
    return { tokenizer, isTokenArrays: texts.length === 0, jobs: jobs() };
  } catch (error) {
    await pieces.return(undefined);
    throw error;
  }
}
