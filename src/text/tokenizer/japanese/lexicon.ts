// MeCab's .dic file: a header, a double array from surfaces to runs of entries, the entries, and their features.
import { InputError } from "../../../errors.js";
import { quoted } from "../../../wording.js";

const MAGIC = 0xef718f77;
const VERSION = 102;
export const HEADER_BYTES = 72;
export const ENTRY_BYTES = 16;

export interface Entry {
  readonly surface: string;
  /** Context ids: the connection matrix holds a cost for each right id followed by each left id. */
  readonly leftId: number;
  readonly rightId: number;
  readonly cost: number;
  /** CSV: the parts of speech, the base form and more. */
  readonly feature: string;
}

export interface Lexicon {
  readonly trie: Buffer;
  readonly entries: Buffer;
  readonly features: Buffer;
}

/** How many right ids and left ids the connection matrix has. */
export type MatrixShape = readonly [rightIds: number, leftIds: number];

export function damagedDictionary(path: string): InputError {
  return new InputError(
    `${path} is damaged, or belongs to another dictionary. Install or compile the dictionary again.`,
    { code: "DAMAGED_FILE", path },
  );
}

export function isLexicon(file: Buffer): boolean {
  return file.length >= HEADER_BYTES && file.readUInt32LE(4) === VERSION;
}

export function featureBytes(file: Buffer): number {
  return file.readUInt32LE(32);
}

export function parseLexicon(file: Buffer, path: string, [rightIds, leftIds]: MatrixShape): Lexicon {
  if (!isLexicon(file) || (file.readUInt32LE(0) ^ MAGIC) >>> 0 !== file.length) throw damagedDictionary(path);
  const charset = file.toString("latin1", 40, HEADER_BYTES).split("\0")[0];
  if (!/^utf-?8$/i.test(charset))
    throw new InputError(`${path} is compiled for ${quoted(charset)}. Use the dictionary's UTF-8 build.`, {
      code: "WRONG_ENCODING",
      path,
      found: charset,
      expected: "utf-8",
    });
  let end = HEADER_BYTES;
  const [trie, entries, features] = [24, 28, 32].map((sizeAt) => {
    end += file.readUInt32LE(sizeAt);
    return file.subarray(end - file.readUInt32LE(sizeAt), end);
  });
  if (end !== file.length || trie.length < 8 || entries.length % ENTRY_BYTES !== 0) throw damagedDictionary(path);
  const view = new DataView(entries.buffer, entries.byteOffset, entries.length);
  for (let at = 0; at < entries.length; at += ENTRY_BYTES) {
    const fits =
      view.getUint16(at, true) < leftIds &&
      view.getUint16(at + 2, true) < rightIds &&
      view.getUint32(at + 8, true) < features.length;
    if (!fits) throw damagedDictionary(path);
  }
  return { trie, entries, features };
}

export function entryAt({ entries, features }: Lexicon, index: number): Omit<Entry, "surface"> {
  const at = index * ENTRY_BYTES;
  const start = entries.readUInt32LE(at + 8);
  const feature = features.toString("utf8", start, features.indexOf(0, start));
  return {
    leftId: entries.readUInt16LE(at),
    rightId: entries.readUInt16LE(at + 2),
    cost: entries.readInt16LE(at + 6),
    feature,
  };
}

/** The entries that a value of the trie stands for: it holds the first's place and their number. */
export function entriesOf(lexicon: Lexicon, value: number): Omit<Entry, "surface">[] {
  return Array.from({ length: value & 0xff }, (_, index) => entryAt(lexicon, (value >>> 8) + index));
}

/** MeCab refuses a user dictionary whose numbers of context ids are not those of the system dictionary. */
export function checkIsCompiledFor(file: Buffer, path: string, shape: MatrixShape): void {
  const own = [file.readUInt32LE(16), file.readUInt32LE(20)];
  if (own[0] === shape[0] && own[1] === shape[1]) return;
  throw new InputError(
    `${path} was compiled for another system dictionary: it has ${own.join(" × ")} context ids, and this one ${shape.join(" × ")}. Give its own as \`mecabDictionary\`, or give its CSV source.`,
    { code: "MISMATCH", path },
  );
}

export function lexiconHeader(
  isUser: boolean,
  count: number,
  shape: MatrixShape,
  partBytes: readonly number[],
): Buffer {
  const size = partBytes.reduce((sum, bytes) => sum + bytes, HEADER_BYTES);
  const header = Buffer.alloc(HEADER_BYTES);
  header.set(
    new Uint8Array(Uint32Array.of(size ^ MAGIC, VERSION, Number(isUser), count, ...shape, ...partBytes).buffer),
  );
  header.write("UTF-8", 40);
  return header;
}
