import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { createArena } from "../../../runtime/arena.js";
import { layOut } from "../../../runtime/layout.js";
import { copyBytes } from "../../../runtime/node/platform.js";
import { CLASS_NAME_BYTES, CODE_POINTS, compileSources } from "./compile.js";
import { findValue } from "./double-array.js";
import {
  checkCanBeReadWhole,
  csvPaths,
  decodeSource,
  namedUserDictionaries,
  needsCompiling,
  readPart,
  SYSTEM_FILES,
  sourcePaths,
  withFile,
} from "./folder.js";
import {
  checkIsCompiledFor,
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

/** Room after the dictionary for the threads and the user's words of most runs. Pages that stay untouched take no RAM. */
const SPARE_BYTES = 2 ** 27;
const MOST_CLASSES = 256;

/** Its parts are views of one memory, which the kernel can read as it is. */
export interface Dictionary {
  readonly memory: WebAssembly.Memory;
  /** The rest of the memory, until someone takes it. */
  spare?: { readonly address: number; readonly bytes: number };
  /** Reads it into another memory, with this much to spare. */
  readAgain(spareBytes: number): Dictionary;
  /** The user dictionaries that its dicrc names. */
  readonly added: readonly Lexicon[];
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

interface Part {
  readonly path: string;
  readonly size: number;
  readInto(target: Buffer): void;
}

function filePart(path: string, withFeatures: boolean): Part {
  const read = (target: Buffer) => {
    const descriptor = openSync(path, "r");
    const readUpTo = (end: number) => {
      for (let at = 0, count = 1; at < end && count > 0; at += count)
        count = readSync(descriptor, target, at, Math.min(2 ** 30, end - at), at);
    };
    try {
      readUpTo(Math.min(target.length, HEADER_BYTES));
      // Features are most of a .dic, and plain splitting never looks at them. Here they stay zeros, which take no RAM.
      readUpTo(target.length - (!withFeatures && isLexicon(target) ? featureBytes(target) : 0));
    } finally {
      closeSync(descriptor);
    }
  };
  return {
    path,
    size: withFile(path, () => statSync(path).size),
    readInto: (target) => withFile(path, () => read(target)),
  };
}

/** `SYSTEM_FILES`, and then the user dictionaries. A folder of sources is compiled on the spot. */
function partsOf(folder: string, withFeatures: boolean): Part[] {
  const added = namedUserDictionaries(folder).map((path) => filePart(path, withFeatures));
  if (!needsCompiling(folder))
    return SYSTEM_FILES.map((name) => filePart(join(folder, name), withFeatures || name !== "sys.dic")).concat(added);
  checkCanBeReadWhole(sourcePaths(folder), folder);
  const read = (name: string) => decodeSource(readPart(join(folder, name)), join(folder, name));
  const compiled = compileSources(
    csvPaths(folder).map((path) => basename(path)),
    read,
  );
  return SYSTEM_FILES.map(
    (name): Part => ({
      path: join(folder, name),
      size: compiled[name].length,
      readInto: (target) => copyBytes(compiled[name], target),
    }),
  ).concat(added);
}

/** Dictionaries tell themselves apart by their number of fields: 7 in JUMAN, 9 in IPADIC, 17 or more in UniDic. */
function findLemmaField(system: Lexicon): number {
  const fields = entryAt(system, system.entries.length / ENTRY_BYTES - 1)
    .feature.replace(/"[^"]*"/g, "")
    .split(",").length;
  return fields >= 17 ? 10 : fields === 7 ? 4 : 6;
}

function readParts(folder: string, parts: readonly Part[], spareBytes: number): Dictionary {
  const { addresses, end } = layOut(Object.fromEntries([...parts.map(({ size }) => size), 4 * MOST_CLASSES].entries()));
  const memory = createArena(end + spareBytes);
  const [systemFile, matrix, characters, unknownFile, ...userFiles] = parts.map(({ size, readInto }, index) => {
    const file = Buffer.from(memory.buffer, addresses[index], size);
    readInto(file);
    return file;
  });
  const shape: MatrixShape = matrix.length < 4 ? [0, 0] : [matrix.readUInt16LE(0), matrix.readUInt16LE(2)];
  if (matrix.length !== 4 + 2 * shape[0] * shape[1]) throw damagedDictionary(join(folder, "matrix.bin"));
  const classCount = characters.length < 4 ? 0 : characters.readUInt32LE(0);
  const tableAt = 4 + classCount * CLASS_NAME_BYTES;
  if (characters.length !== tableAt + 4 * CODE_POINTS || classCount > MOST_CLASSES)
    throw damagedDictionary(join(folder, "char.bin"));
  const system = parseLexicon(systemFile, join(folder, "sys.dic"), shape);
  const unknown = parseLexicon(unknownFile, join(folder, "unk.dic"), shape);
  const added = userFiles.map((file, index) => {
    const { path } = parts[SYSTEM_FILES.length + index];
    if (isLexicon(file)) checkIsCompiledFor(file, path, shape);
    return parseLexicon(file, path, shape);
  });

  const unknownWords = new Uint32Array(memory.buffer, addresses[parts.length], classCount);
  for (let index = 0; index < classCount; index++) {
    const name = characters.subarray(4 + index * CLASS_NAME_BYTES);
    unknownWords[index] = findValue(unknown.trie, name.subarray(0, name.indexOf(0))) ?? 0;
    if (unknownWords[index] === 0) throw damagedDictionary(join(folder, "unk.dic"));
  }
  const mainClass = (code: number) => (characters.readUInt32LE(tableAt + 4 * code) >>> 18) & 0xff;
  for (let code = 0; code < CODE_POINTS; code++)
    if (mainClass(code) >= classCount) throw damagedDictionary(join(folder, "char.bin"));

  return {
    memory,
    spare: { address: end, bytes: spareBytes },
    readAgain: (bytes) => readParts(folder, parts, bytes),
    added,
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

/** Reads a MeCab dictionary, compiled or as sources. */
export function readDictionary(folder: string, withFeatures: boolean): Dictionary {
  return readParts(folder, partsOf(folder, withFeatures), SPARE_BYTES);
}
