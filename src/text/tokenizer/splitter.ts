import { SENTENCE_END, type TextChunk, TOKEN_END } from "./chunk.js";
import { Chunker } from "./chunker.js";
import {
  type AnalyserThread,
  analyse,
  analysersForThreads,
  HAS_ANALYSER,
  sharedAnalyser,
} from "./japanese/analyser.js";
import { runsByTokenizer } from "./mixed.js";
import { countLineEnds, normalizeText, type Spelling } from "./normalize.js";
import type { TextSettings } from "./options.js";
import { JOINER, joinPhrases, phraseTables } from "./phrases.js";
import { spaceWords } from "./words.js";

const SPACE = 0x20;

/** All that one thread needs to split text. It can be sent to a worker. */
export interface Splitter {
  /** Absent for one that is only given tokens. */
  readonly rules?: Spelling & Pick<TextSettings, "tokenizer" | "lemma">;
  /** Whether each line takes the tokenizer that it needs. */
  readonly isMixed?: boolean;
  readonly analyser?: AnalyserThread;
  readonly phrases?: readonly Int32Array[];
  /** From `aliasTable`. */
  readonly aliases?: ReadonlyMap<string, string>;
}

function withoutAnalyser({ tokenizer, normalize, lowercase, textRules, lemma, phrases = [] }: TextSettings): Splitter {
  const rules = { tokenizer, normalize, lowercase, textRules, lemma };
  // Tokens that are given as such are not normalised, so a phrase counts in both spellings.
  const respelt =
    textRules === 1
      ? []
      : phrases.flatMap(({ words, pass }) => {
          const plain = normalizeText(words.join(" "), rules).trim();
          return plain === words.join(" ") || !plain.includes(" ") ? [] : { words: plain.split(/ +/), pass };
        });
  return { rules, phrases: phraseTables(phrases.concat(respelt)) };
}

/** For the calling thread alone. */
export function createSplitter(settings: TextSettings, isMixed = false): Splitter {
  const analyses = settings.tokenizer === "japanese" || (isMixed && HAS_ANALYSER);
  return { ...withoutAnalyser(settings), isMixed, analyser: analyses ? sharedAnalyser(settings) : undefined };
}

/** One splitter for each thread. With `analyses`, they can split Japanese whatever the usual tokenizer is. */
export function createSplitters(
  settings: TextSettings,
  threadCount: number,
  showsTags: boolean,
  analyses = settings.tokenizer === "japanese",
): Splitter[] {
  const common = withoutAnalyser(settings);
  if (!analyses) return Array(threadCount).fill(common);
  return analysersForThreads(settings, threadCount, showsTags).map((analyser) => ({ ...common, analyser }));
}

/** A dictionary's words and base forms may hold spaces and capitals, which no token of the text could. */
function respell(bytes: Buffer, rules: NonNullable<Splitter["rules"]>): Buffer {
  if (rules.textRules === 1) return bytes;
  for (let at = bytes.indexOf(SPACE); at >= 0; at = bytes.indexOf(SPACE, at)) bytes[at] = JOINER.charCodeAt(0);
  if (!rules.lemma || !rules.lowercase) return bytes;
  const lower = bytes
    .toString("latin1")
    .replace(/(?<![^\xfe\xff])[^\xfe\xff]*?(?:[A-Z\xc3-\xd4]|\xef\xbc)[^\xfe\xff]*/g, (token) =>
      Buffer.from(Buffer.from(token, "latin1").toString().toLowerCase()).toString("latin1"),
    );
  return Buffer.from(lower, "latin1");
}

function splitAs(kind: TextSettings["tokenizer"] | undefined, { rules, analyser }: Splitter, plain: string): TextChunk {
  if (kind === "japanese" && analyser && rules)
    return { bytes: respell(analyse(analyser, plain), rules), splitAtSpaces: false };
  return {
    bytes: Buffer.from(kind === "words" || kind === "japanese" ? spaceWords(plain) : plain),
    splitAtSpaces: true,
  };
}

/** Each tokenizer gets all its lines at once, and the results are put back in order. */
function splitMixed(splitter: Splitter, usual: TextSettings["tokenizer"], plain: string): TextChunk {
  const runs = runsByTokenizer(`${plain}\n`, usual);
  const splitAll = (kind: typeof usual) => {
    const chunker = new Chunker(kind);
    for (const run of runs) if (run.kind === kind) chunker.add(run.text);
    const parts = chunker.finish().flatMap((text) => {
      const tokens = splitAs(kind, splitter, text as string);
      return tokens.splitAtSpaces ? [joinTokens(tokens, TOKEN_END, SENTENCE_END), Buffer.of(TOKEN_END)] : tokens.bytes;
    });
    return { bytes: Buffer.concat(parts), at: 0 };
  };
  const results: Partial<Record<typeof usual, ReturnType<typeof splitAll>>> = {};
  const bytes = Buffer.concat(
    runs.map(({ kind, text }) => {
      const result = results[kind] ?? splitAll(kind);
      results[kind] = result;
      const start = result.at;
      for (let left = countLineEnds(text); left > 0; left--)
        result.at = result.bytes.indexOf(SENTENCE_END, result.at) + 1;
      return result.bytes.subarray(start, result.at);
    }),
  );
  // The last line end was not the text's own.
  bytes[bytes.length - 1] = TOKEN_END;
  return { bytes, splitAtSpaces: false };
}

function splitText(splitter: Splitter, text: string): TextChunk {
  const { rules, isMixed } = splitter;
  const plain = rules ? normalizeText(text, rules) : text;
  return rules && isMixed ? splitMixed(splitter, rules.tokenizer, plain) : splitAs(rules?.tokenizer, splitter, plain);
}

/** Aliases with their UTF-8 bytes as characters, so that tokens need no decoding. */
export function aliasTable(aliases: Iterable<readonly [string, string]>): Map<string, string> {
  const asBytes = (word: string) => Buffer.from(word).toString("latin1");
  return new Map(Array.from(aliases, ([alias, word]) => [asBytes(alias), asBytes(word)]));
}

/** Splits text, takes tokens as they are, and joins the phrases and follows the aliases in either. */
export function splitChunk(splitter: Splitter, chunk: string | TextChunk): TextChunk {
  const tokens = typeof chunk === "string" ? splitText(splitter, chunk) : chunk;
  const { phrases = [], aliases } = splitter;
  if (phrases.length === 0 && !aliases) return tokens;
  const bytes = joinTokens(tokens, TOKEN_END, SENTENCE_END);
  joinPhrases(bytes, phrases);
  if (!aliases) return { bytes, splitAtSpaces: false };
  const spelt = Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^\xfe\xff]+/g, (token) => aliases.get(token) ?? token);
  return { bytes: Buffer.from(spelt, "latin1"), splitAtSpaces: false };
}

/** The tokens of a chunk with one `between` byte between two of a line, and `lineEnd` after each line. */
export function joinTokens({ bytes, splitAtSpaces }: TextChunk, between: number, lineEnd: number): Uint8Array {
  const joined = new Uint8Array(bytes.length);
  let length = 0;
  let owesSeparator = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === SENTENCE_END || (splitAtSpaces && byte === 0x0a)) {
      joined[length++] = lineEnd;
      owesSeparator = false;
    } else if (byte === TOKEN_END || (splitAtSpaces && (byte === 0x20 || (byte >= 0x09 && byte <= 0x0d)))) {
      owesSeparator = length > 0 && joined[length - 1] !== lineEnd;
    } else {
      if (owesSeparator) joined[length++] = between;
      joined[length++] = byte;
      owesSeparator = false;
    }
  }
  return joined.subarray(0, length);
}

/** The tokens of each line, from bytes that were joined with the marks. The last line is one that has not ended. */
export function tokenLines(joined: Uint8Array): string[][] {
  const bytes = Buffer.from(joined.buffer, joined.byteOffset, joined.length);
  const lines: string[][] = [[]];
  for (let start = 0, at = 0; at <= bytes.length; at++) {
    if (bytes[at] < SENTENCE_END) continue;
    if (at > start) lines[lines.length - 1].push(bytes.toString("utf8", start, at));
    if (bytes[at] === SENTENCE_END) lines.push([]);
    start = at + 1;
  }
  return lines;
}

export function tokensOf(splitter: Splitter, text: string | TextChunk): string[] {
  return tokenLines(joinTokens(splitChunk(splitter, text), TOKEN_END, SENTENCE_END)).flat();
}
