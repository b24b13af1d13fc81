import { InputError } from "../../errors.js";
import { decoderFor } from "../../options.js";
import { countLineEnds, withLineFeeds } from "../../text/tokenizer/normalize.js";
import { grouped } from "../../wording.js";
import { ByteReader } from "./byte-reader.js";
import { ARCHIVE_HEAD_BYTES, isTar, isZip, unpacked } from "./compression.js";
import { readBytes, sourceName } from "./source.js";

export interface TextFileOptions {
  readonly encoding: string;
  readonly replaceInvalid?: boolean;
  readonly signal?: AbortSignal;
}

/** A little under the longest string that the engine can hold. */
const MAX_WHOLE_LENGTH = 500_000_000;

/** The text of a plain or compressed file, in pieces, with every line end as a line feed. */
export function readText(path: string, options: TextFileOptions): AsyncGenerator<string> {
  return decodeText(new ByteReader(readBytes(path, options.signal), sourceName(path)), options);
}

/** A whole table, with no-break spaces as plain ones. */
export async function readWholeText(path: string, options: TextFileOptions): Promise<string> {
  let text = "";
  for await (const piece of readText(path, options)) {
    if (text.length + piece.length > MAX_WHOLE_LENGTH)
      throw new InputError(
        `${sourceName(path)} is over the limit of ${grouped(MAX_WHOLE_LENGTH)} characters for a table.`,
        {
          code: "OVER_LIMIT",
          path: sourceName(path),
          limit: MAX_WHOLE_LENGTH,
        },
      );
    text += piece;
  }
  return text.replaceAll("\u00a0", " ");
}

export async function* decodeText(
  file: ByteReader,
  { encoding, replaceInvalid, signal }: TextFileOptions,
): AsyncGenerator<string> {
  const decoder = decoderFor(encoding, { fatal: !replaceInvalid });
  let line = 1;
  const decode = (bytes?: Buffer) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      // The first few characters may be the tail of one that began in the piece before.
      const lenient = decoderFor(encoding).decode(bytes, { stream: true });
      line += countLineEnds(lenient.slice(0, Math.max(0, lenient.search(/(?<!^\ufffd{0,2})\ufffd/))));
      throw new InputError(
        `${file.name}, line ${grouped(line)}, is not valid ${encoding}. ` +
          "If all the text has another encoding, name it with `encoding`, such as cp932, euc-jp, utf-16le or windows-1252. " +
          "If only a few bytes are bad, give `replaceInvalid`.",
        { code: "WRONG_ENCODING", path: file.name, line, expected: encoding },
      );
    }
  };
  const reader = await unpacked(file);
  try {
    const head = await reader.peek(ARCHIVE_HEAD_BYTES);
    if (isZip(head) || isTar(head)) {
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
      if (line === 1 && /^[^\n]{0,200}?(?:[^\0]\0){3}/.test(text))
        throw new InputError(
          `${file.name} has a zero after each letter, as UTF-16 has. If it is text, give \`encoding\` as utf-16le or utf-16be.`,
          { code: "WRONG_ENCODING", path: file.name, line, expected: encoding },
        );
      line += countLineEnds(text);
      yield text;
    }
    const last = decode();
    if (last) yield last;
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await reader.close();
  }
}
