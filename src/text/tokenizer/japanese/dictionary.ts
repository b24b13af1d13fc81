import { closeSync, existsSync, fstatSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { explainSystemError, InputError } from "../../../errors.js";
import { CLASS_NAME_BYTES, CODE_POINTS, compileDictionary, type EntryDefaults, parseEntries } from "./compile.js";
import { findValue } from "./double-array.js";
import {
  compileLexicon,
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

const SHIPPED = fileURLToPath(new URL("../../../../ipadic", import.meta.url));
/** Below that of nearly every noun in IPADIC, so that a user's word wins over its parts. */
const USER_WORD_COST = 1000;

export interface Dictionary {
  /** The system's words, then the user's if there are any. */
  readonly lexicons: Lexicon[];
  readonly unknown: Lexicon;
  /** For each character class, the trie value of its entries in `unknown`. */
  readonly unknownWords: Uint32Array;
  /** 32 bits for each code point: see `characterInfo` in the kernel. */
  readonly characters: Buffer;
  readonly matrix: Buffer;
  readonly matrixWidth: number;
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

function readPart(path: string, withFeatures = true): Buffer {
  try {
    return withFeatures ? readFileSync(path) : readWithoutFeatures(path);
  } catch (error) {
    throw explainSystemError(error, "read", path);
  }
}

function decodeSource(bytes: Buffer, path: string): string {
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

/** A user's word without context ids takes those of the system's words of its part of speech, or of a plain noun. */
function userDefaults(system: Lexicon, noun: ReturnType<typeof entryAt>, lemmaField: number): EntryDefaults {
  const kindOf = (feature: string) => feature.split(",", Math.min(6, lemmaField)).join();
  let kinds: Map<string, typeof noun> | undefined;
  return (feature) => {
    if (!feature) return { ...noun, cost: USER_WORD_COST };
    if (!kinds) {
      kinds = new Map();
      for (let index = 0; index < system.entries.length / ENTRY_BYTES; index++) {
        const entry = entryAt(system, index);
        kinds.set(kindOf(entry.feature), entry);
      }
    }
    return { ...(kinds.get(kindOf(feature)) ?? noun), cost: USER_WORD_COST, feature };
  };
}

/** Reads a MeCab dictionary, IPADIC by default, and a user's words as CSV or as a compiled .dic file. */
export function readDictionary(withFeatures: boolean, folder = SHIPPED, userPath?: string): Dictionary {
  const read = openFolder(folder, withFeatures || Boolean(userPath));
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

  const lexicons = [system];
  const lemmaField = findLemmaField(system);
  if (userPath) {
    let file = readPart(userPath);
    if (!isLexicon(file)) {
      const noun = entryAt(unknown, unknownWords[mainClass("ア".charCodeAt(0))] >> 8);
      const entries = parseEntries(
        decodeSource(file, userPath),
        userPath,
        shape,
        userDefaults(system, noun, lemmaField),
      );
      if (entries.length === 0)
        throw new InputError(`${userPath} has no words.`, { code: "EMPTY_INPUT", path: userPath });
      file = compileLexicon(entries, shape);
    }
    lexicons.push(parseLexicon(file, userPath, shape));
  }
  return {
    lexicons,
    unknown,
    unknownWords,
    characters: characters.subarray(tableAt),
    matrix: matrix.subarray(4),
    matrixWidth: shape[0],
    lemmaField,
  };
}
