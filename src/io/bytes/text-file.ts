import { InputError } from "../../errors.js";
import { withLineFeeds } from "../../text/tokenizer/normalize.js";
import { grouped } from "../../wording.js";
import { ByteReader } from "./byte-reader.js";
import { unpacked } from "./compression.js";
import { readBytes, sourceName } from "./source.js";

export interface TextFileOptions {
  readonly encoding: string;
  readonly signal?: AbortSignal;
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The text of a plain or compressed file, in pieces, with every line end as a line feed.
 * Bytes that are not valid in the encoding are an error. */
export function readText(path: string, options: TextFileOptions): AsyncGenerator<string> {
  return decodeText(new ByteReader(readBytes(path, options.signal), sourceName(path)), options);
}

export async function* decodeText(file: ByteReader, { encoding, signal }: TextFileOptions): AsyncGenerator<string> {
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
        `${file.name}, line ${grouped(line)}, is not valid ${encoding}. ` +
          "Name its encoding with `encoding`, such as shift_jis, euc-jp, utf-16le or latin1.",
        { code: "WRONG_ENCODING", path: file.name, line, expected: encoding },
      );
    }
  };
  const reader = await unpacked(file);
  try {
    const head = (await reader.peek(263)).toString("latin1");
    if (head.startsWith("PK\x03\x04") || /^ustar[\0 ]/.test(head.slice(257))) {
      throw new InputError(`${reader.name} is a zip or tar archive. Unpack it, and give the folder.`, {
        code: "UNSUPPORTED",
        path: reader.name,
      });
    }
    let endedInReturn = false;
    for await (const bytes of reader.pieces()) {
      const decoded = decode(bytes);
      const text = withLineFeeds(endedInReturn ? decoded.replace(/^\n/, "") : decoded);
      if (decoded) endedInReturn = decoded.endsWith("\r");
      line += countLineEnds(text);
      yield text;
    }
    decode();
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await reader.close();
  }
}
