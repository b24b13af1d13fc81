import { MAX_CHUNK_BYTES, SENTENCE_END, type TextChunk, TOKEN_END } from "../compute/word-table.js";
import { InputError } from "../errors.js";
import { sourceName } from "../formats/source.js";
import { readText, type TextFileOptions } from "../formats/text-file.js";
import { grouped, quoted } from "../wording.js";

type Sentence = string | readonly string[];

/** A path, several paths, or sentences: each a line of text or an array of tokens. */
export type Corpus = string | { paths: readonly string[] } | Iterable<Sentence> | AsyncIterable<Sentence>;

/** In UTF-16 units, each of which takes up to three bytes. */
const CHUNK_LENGTH = 2 ** 20;
const MAX_WORD_LENGTH = Math.floor(MAX_CHUNK_BYTES / 3) - CHUNK_LENGTH;

export function corpusPaths(corpus: Corpus): readonly string[] | undefined {
  return typeof corpus === "string" ? [corpus] : "paths" in corpus ? corpus.paths : undefined;
}

/** What messages call a corpus. */
export function corpusName(corpus: Corpus): string {
  const paths = corpusPaths(corpus);
  return paths?.length === 1 ? sourceName(paths[0]) : "the corpus";
}

function lastSpace(text: string): number {
  let at = text.length - 1;
  while (at >= 0 && !" \t\n\v\f\r".includes(text[at])) at--;
  return at;
}

function refuseLongWord(word: string, source: string): never {
  const limit = `The limit for a word is ${grouped(MAX_WORD_LENGTH)} characters; put spaces between words.`;
  throw new InputError(`In ${source}, the text at ${quoted(word)} goes on without a space. ${limit}`);
}

/** Gathers text and tokens into chunks of about the same size, whatever pieces they come in. */
class Chunker {
  readonly ready: TextChunk[] = [];
  #text = "";
  /** The start of a word whose end has not come yet. */
  #unfinished = "";
  #tokens?: Buffer;
  #tokenBytes = 0;

  addText(text: string, source: string): void {
    this.#flushTokens();
    for (let start = 0; start < text.length; start += CHUNK_LENGTH / 16) {
      const piece = text.slice(start, start + CHUNK_LENGTH / 16);
      const cut = lastSpace(piece) + 1;
      if (cut > 0) {
        this.#text += this.#unfinished + piece.slice(0, cut);
        this.#unfinished = "";
      }
      this.#unfinished += piece.slice(cut);
      if (this.#unfinished.length > MAX_WORD_LENGTH - CHUNK_LENGTH / 8) refuseLongWord(this.#unfinished, source);
      if (this.#text.length >= CHUNK_LENGTH) this.#flushText();
    }
  }

  addTokens(tokens: readonly string[]): void {
    this.#flushText();
    for (const token of tokens) {
      if (typeof token !== "string") throw new InputError(`A token must be a string, not ${quoted(String(token))}.`);
      if (token.length > MAX_WORD_LENGTH) refuseLongWord(token, "the corpus");
      this.#append(token, TOKEN_END);
    }
    this.#append("", SENTENCE_END);
  }

  finish(): TextChunk[] {
    this.#flushText();
    this.#flushTokens();
    return this.ready;
  }

  #append(token: string, mark: number): void {
    this.#tokens ??= Buffer.allocUnsafe(MAX_CHUNK_BYTES);
    this.#tokenBytes += this.#tokens.write(token, this.#tokenBytes);
    this.#tokens[this.#tokenBytes++] = mark;
    if (this.#tokenBytes >= CHUNK_LENGTH) this.#flushTokens();
  }

  #flushText(): void {
    if (this.#text) this.ready.push({ bytes: Buffer.from(this.#text), splitAtSpaces: true });
    this.#text = "";
  }

  #flushTokens(): void {
    if (!this.#tokens || this.#tokenBytes === 0) return;
    this.ready.push({ bytes: new Uint8Array(this.#tokens.subarray(0, this.#tokenBytes)), splitAtSpaces: false });
    this.#tokenBytes = 0;
  }
}

/** Reads a corpus once, as chunks that threads can work on independently. */
export async function* readChunks(corpus: Corpus, options: TextFileOptions): AsyncGenerator<TextChunk> {
  const chunker = new Chunker();
  const paths = corpusPaths(corpus);
  for (const path of paths ?? []) {
    for await (const text of readText(path, options)) {
      chunker.addText(text, sourceName(path));
      yield* chunker.ready.splice(0);
    }
    chunker.addText("\n", sourceName(path));
  }
  for await (const sentence of paths ? [] : (corpus as AsyncIterable<Sentence>)) {
    options.signal?.throwIfAborted();
    if (typeof sentence === "string") chunker.addText(`${sentence}\n`, "the corpus");
    else if (Array.isArray(sentence)) chunker.addTokens(sentence);
    else throw new InputError(`A sentence must be a string or an array of tokens, not ${quoted(String(sentence))}.`);
    if (chunker.ready.length > 0) yield* chunker.ready.splice(0);
  }
  yield* chunker.finish();
}
