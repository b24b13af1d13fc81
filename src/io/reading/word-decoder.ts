import { decoderFor } from "../../options.js";
import { isUtf8 } from "../../runtime/node/platform.js";
import { counted } from "../../wording.js";

/** Turns a file's words into text. Bad bytes cost no vector: a word that has them is kept, and counted. */
export class WordDecoder {
  readonly #decoder: TextDecoder;
  /** The bytes of each word that did not decode, by the spelling that it was given. */
  readonly #undecodable = new Map<string, string>();

  constructor(encoding: string) {
    this.#decoder = decoderFor(encoding, { ignoreBOM: true });
  }

  /** Words that are each followed by the byte `end`. `first` is the first one's row, from 0. */
  decodeAll(bytes: Buffer, end: number, first: number): string[] {
    if (this.#decoder.encoding === "utf-8" && isUtf8(bytes))
      return bytes.toString().split(String.fromCharCode(end)).slice(0, -1);
    const words: string[] = [];
    for (let start = 0; start < bytes.length; start = bytes.indexOf(end, start) + 1)
      words.push(this.decode(bytes.subarray(start, bytes.indexOf(end, start)), first + words.length));
    return words;
  }

  decode(bytes: Buffer, row: number): string {
    const spelling = this.#decoder.decode(bytes, { stream: true }) + this.#decoder.decode();
    if (!spelling.includes("\ufffd") || (this.#decoder.encoding === "utf-8" && isUtf8(bytes))) return spelling;
    // Different bytes can decode alike. A number tells them apart, so that no vector is lost as a repeat.
    const raw = bytes.toString("latin1");
    const word = (this.#undecodable.get(spelling) ?? raw) === raw ? spelling : `${spelling}#${row + 1}`;
    this.#undecodable.set(word, raw);
    return word;
  }

  notice(name: string): string | undefined {
    const { size } = this.#undecodable;
    if (size === 0) return undefined;
    const fault = `${counted(size, "word")} ${size === 1 ? "is" : "are"} not valid ${this.#decoder.encoding.toUpperCase()}`;
    return `In ${name}, ${fault}, and \ufffd stands for the bad bytes. If the file has another encoding, give \`encoding\`.`;
  }
}
