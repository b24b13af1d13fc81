import { InputError } from "../errors.js";
import { grouped } from "../wording.js";
import { readBytes, sourceName } from "./source.js";

export interface TextFileOptions {
  readonly encoding: string;
  readonly signal?: AbortSignal;
}

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The text of a file, in pieces. Bytes that are not valid in the encoding are an error. */
export async function* readText(path: string, { encoding, signal }: TextFileOptions): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  const decode = (bytes?: Buffer) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      // The first few characters may be the tail of one that began in the piece before.
      const lenient = new TextDecoder(encoding).decode(bytes);
      line += countLineEnds(lenient.slice(0, Math.max(0, lenient.search(/(?<!^\ufffd{0,2})\ufffd/))));
      throw new InputError(
        `${sourceName(path)}, line ${grouped(line)}, is not valid ${encoding}. ` +
          "Name its encoding with --encoding, such as shift_jis, euc-jp, utf-16le or latin1.",
      );
    }
  };
  for await (const bytes of readBytes(path, signal)) {
    const text = decode(bytes);
    line += countLineEnds(text);
    yield text;
  }
  decode();
}
