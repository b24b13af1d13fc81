import { InputError } from "../../errors.js";
import { grouped, quoted } from "../../wording.js";
import { MAX_CHUNK_BYTES, SENTENCE_END, type TextChunk, TOKEN_END } from "./chunk.js";
import type { TextSettings } from "./options.js";

/** Text that is still to be split, or tokens. Threads can work on chunks independently. */
export type Chunk = string | TextChunk;

/** In UTF-16 units. Splitting at spaces is so fast that it needs longer chunks to pay for merging them. */
const CHUNK_LENGTHS = { whitespace: 2 ** 20, words: 2 ** 18, japanese: 2 ** 17 };
const MAX_WORD_LENGTH = 2 ** 20;
const STEP = 2 ** 16;
/** Where a line that is longer than a chunk may be cut, the best place first. */
const CUTS = ["\n", " ", "\t"];
const UNSPACED_CUTS = [...CUTS, "。", "、", "，"];

function refuseLongWord(word: string): never {
  const limit = `The limit for a word is ${grouped(MAX_WORD_LENGTH)} characters; put spaces between words, or give another \`tokenizer\`.`;
  throw new InputError(`The text at ${quoted(word)} goes on without a space. ${limit}`, {
    code: "OVER_LIMIT",
    limit: MAX_WORD_LENGTH,
  });
}

/** Gathers text and tokens into chunks of about the same size, whatever pieces they come in. */
export class Chunker {
  readonly ready: Chunk[] = [];
  readonly #tokenizer: TextSettings["tokenizer"];
  #text = "";
  #tokens?: Buffer;
  #tokenBytes = 0;

  constructor(tokenizer: TextSettings["tokenizer"]) {
    this.#tokenizer = tokenizer;
  }

  add(content: string | readonly string[]): void {
    if (typeof content === "string") {
      this.#flushTokens();
      for (let start = 0; start < content.length; start += STEP) {
        this.#text += content.slice(start, start + STEP);
        if (this.#text.length > CHUNK_LENGTHS[this.#tokenizer]) this.#flushText(this.#findCut());
      }
    } else {
      this.#flushText();
      for (const token of content) this.#append(token, TOKEN_END);
      this.#append("", SENTENCE_END);
    }
  }

  finish(): Chunk[] {
    this.#flushText();
    this.#flushTokens();
    return this.ready;
  }

  #findCut(): number {
    const text = this.#text;
    for (const mark of this.#tokenizer === "whitespace" ? CUTS : UNSPACED_CUTS) {
      if (text.includes(mark)) return text.lastIndexOf(mark) + 1;
    }
    if (this.#tokenizer === "whitespace") refuseLongWord(text);
    // Not between the halves of a surrogate pair.
    return text.length - ((text.codePointAt(text.length - 2) as number) > 0xffff ? 2 : 1);
  }

  #append(token: string, mark: number): void {
    if (token.length > MAX_WORD_LENGTH) refuseLongWord(token);
    this.#tokens ??= Buffer.allocUnsafe(MAX_CHUNK_BYTES);
    this.#tokenBytes += this.#tokens.write(token, this.#tokenBytes);
    this.#tokens[this.#tokenBytes++] = mark;
    if (this.#tokenBytes >= CHUNK_LENGTHS.whitespace) this.#flushTokens();
  }

  #flushText(cut = this.#text.length): void {
    if (cut > 0) this.ready.push(this.#text.slice(0, cut));
    this.#text = this.#text.slice(cut);
  }

  #flushTokens(): void {
    if (!this.#tokens || this.#tokenBytes === 0) return;
    this.ready.push({ bytes: new Uint8Array(this.#tokens.subarray(0, this.#tokenBytes)), splitAtSpaces: false });
    this.#tokenBytes = 0;
  }
}
