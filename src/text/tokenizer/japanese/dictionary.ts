import { closeSync, existsSync, fstatSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { explainSystemError, InputError } from "../../../errors.js";
import { checkInput } from "../../../io/bytes/claims.js";
import { CLASS_NAME_BYTES, CODE_POINTS, compileDictionary } from "./compile.js";
import { findValue } from "./double-array.js";
import {
  damagedDictionary,
  ENTRY_BYTES,
  entryAt,
  featureBytes,
  HEADER_BYTES,
  isLexicon,
  type Lexicon,
  type MatrixShape,
  parseLexicon,
} from "./lexicon.js";

export interface Dictionary {
  readonly system: Lexicon;
  readonly unknown: Lexicon;
  /** For each character class, the trie value of its entries in `unknown`. */
  readonly unknownWords: Uint32Array;
  /** 32 bits for each code point: see `characterInfo` in the kernel. */
  readonly characters: Buffer;
  readonly matrix: Buffer;
  readonly shape: MatrixShape;
  /** The entry of an unknown word in katakana, which is a plain noun. */
  readonly noun: ReturnType<typeof entryAt>;
  /** Which field of a feature holds the base form. */
  readonly lemmaField: number;
}

/** Features are most of sys.dic, and plain splitting never looks at them. Here they stay zeros, which take no RAM. */
function readWithoutFeatures(path: string): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const file = Buffer.alloc(fstatSync(descriptor).size);
    readSync(descriptor, file, 0, Math.min(file.length, HEADER_BYTES), 0);
    if (isLexicon(file)) readSync(descriptor, file, 0, Math.max(0, file.length - featureBytes(file)), 0);
    return file;
  } finally {
    closeSync(descriptor);
  }
}

export function readPart(path: string, withFeatures = true): Buffer {
  try {
    checkInput(path);
    return withFeatures ? readFileSync(path) : readWithoutFeatures(path);
  } catch (error) {
    throw explainSystemError(error, "read", path);
  }
}

export function decodeSource(bytes: Buffer, path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${path} is not valid UTF-8. Save the dictionary's sources as UTF-8.`, {
      code: "WRONG_ENCODING",
      path,
      expected: "utf-8",
    });
  }
}

/** A folder of sources is compiled on the spot. */
function openFolder(folder: string, withFeatures: boolean): (name: string) => Buffer {
  const read = (name: string) => readPart(join(folder, name), withFeatures || name !== "sys.dic");
  if (existsSync(join(folder, "sys.dic")) || !existsSync(join(folder, "matrix.def"))) return read;
  const csvNames = readdirSync(folder)
    .filter((name) => name.endsWith(".csv"))
    .sort();
  if (csvNames.length === 0)
    throw new InputError(`${folder} has neither sys.dic nor CSV files, so it is no MeCab dictionary.`, {
      code: "UNSUPPORTED",
      path: folder,
    });
  const compiled = compileDictionary(csvNames, (name) => decodeSource(read(name), join(folder, name)));
  return (name) => compiled[name];
}

/** Dictionaries tell themselves apart by their number of fields: 7 in JUMAN, 9 in IPADIC, 17 or more in UniDic. */
function findLemmaField(system: Lexicon): number {
  const fields = entryAt(system, system.entries.length / ENTRY_BYTES - 1)
    .feature.replace(/"[^"]*"/g, "")
    .split(",").length;
  return fields >= 17 ? 10 : fields === 7 ? 4 : 6;
}

/** Reads a MeCab dictionary, compiled or as sources. */
export function readDictionary(folder: string, withFeatures: boolean): Dictionary {
  const read = openFolder(folder, withFeatures);
  const [systemFile, matrix, characters] = ["sys.dic", "matrix.bin", "char.bin"].map(read);
  const shape: MatrixShape = matrix.length < 4 ? [0, 0] : [matrix.readUInt16LE(0), matrix.readUInt16LE(2)];
  if (matrix.length !== 4 + 2 * shape[0] * shape[1]) throw damagedDictionary(join(folder, "matrix.bin"));
  const classCount = characters.length < 4 ? 0 : characters.readUInt32LE(0);
  const tableAt = 4 + classCount * CLASS_NAME_BYTES;
  if (characters.length !== tableAt + 4 * CODE_POINTS) throw damagedDictionary(join(folder, "char.bin"));
  const system = parseLexicon(systemFile, join(folder, "sys.dic"), shape);
  const unknown = parseLexicon(read("unk.dic"), join(folder, "unk.dic"), shape);

  const unknownWords = Uint32Array.from({ length: classCount }, (_, index) => {
    const name = characters.subarray(4 + index * CLASS_NAME_BYTES);
    const value = findValue(unknown.trie, name.subarray(0, name.indexOf(0)));
    if (!value) throw damagedDictionary(join(folder, "unk.dic"));
    return value;
  });
  const mainClass = (code: number) => (characters.readUInt32LE(tableAt + 4 * code) >>> 18) & 0xff;
  for (let code = 0; code < CODE_POINTS; code++)
    if (mainClass(code) >= classCount) throw damagedDictionary(join(folder, "char.bin"));

  return {
    system,
    unknown,
    unknownWords,
    characters: characters.subarray(tableAt),
    matrix: matrix.subarray(4),
    shape,
    noun: entryAt(unknown, unknownWords[mainClass("ア".charCodeAt(0))] >> 8),
    lemmaField: findLemmaField(system),
  };
}
