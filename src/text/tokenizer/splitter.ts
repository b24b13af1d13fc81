import { SENTENCE_END, type TextChunk, TOKEN_END } from "./chunk.js";
import { type AnalyserThread, analyse, analysersForThreads, sharedAnalyser } from "./japanese/analyser.js";
import { normalizeText } from "./normalize.js";
import type { TextSettings } from "./options.js";
import { joinPhrases, phraseTables } from "./phrases.js";
import { spaceWords } from "./words.js";

/** All that one thread needs to split text. It can be sent to a worker. */
export interface Splitter {
  /** Absent for one that is only given tokens. */
  readonly rules?: Pick<TextSettings, "tokenizer" | "normalize" | "lowercase">;
  readonly analyser?: AnalyserThread;
  readonly phrases?: readonly Int32Array[];
  /** From `aliasTable`. */
  readonly aliases?: ReadonlyMap<string, string>;
}

function withoutAnalyser({ tokenizer, normalize, lowercase, phrases = [] }: TextSettings): Splitter {
  return { rules: { tokenizer, normalize, lowercase }, phrases: phraseTables(phrases) };
}

/** For the calling thread alone. */
export function createSplitter(settings: TextSettings): Splitter {
  return {
    ...withoutAnalyser(settings),
    analyser: settings.tokenizer === "japanese" ? sharedAnalyser(settings) : undefined,
  };
}

/** One splitter for each thread. */
export function createSplitters(settings: TextSettings, threadCount: number, showsTags: boolean): Splitter[] {
  const common = withoutAnalyser(settings);
  if (settings.tokenizer !== "japanese") return Array(threadCount).fill(common);
  return analysersForThreads(settings, threadCount, showsTags).map((analyser) => ({ ...common, analyser }));
}

function splitText({ rules, analyser }: Splitter, text: string): TextChunk {
  const plain = rules ? normalizeText(text, rules) : text;
  if (analyser) return { bytes: analyse(analyser, plain), splitAtSpaces: false };
  return { bytes: Buffer.from(rules?.tokenizer === "words" ? spaceWords(plain) : plain), splitAtSpaces: true };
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
