// Compiles the sources of a MeCab dictionary into the files that mecab-dict-index writes.
import { InputError } from "../../../errors.js";
import { grouped, quoted } from "../../../wording.js";
import { compileLexicon, type Entry, type MatrixShape } from "./lexicon.js";

export const CODE_POINTS = 0xffff;
export const CLASS_NAME_BYTES = 32;
/** The surface, which may be quoted, then the two context ids, the cost and the feature. All but the first may lack. */
const ENTRY_LINE = /^(?:"((?:[^"]|"")+)"|([^,]+))(?:, *(-?\d*) *, *(-?\d*) *, *(-?\d*) *(?:,(.*))?|,*)$/s;
const LONGEST_SURFACE = 1000;

/** Supplies the context ids and the cost for a feature, and the feature itself if the line has none. */
export type EntryDefaults = (feature: string | undefined) => Omit<Entry, "surface">;

export function parseEntries(
  text: string,
  name: string,
  [rightIds, leftIds]: MatrixShape,
  defaults?: EntryDefaults,
): Entry[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (/^[\s,]*$/.test(line) && !line.startsWith("\u3000,")) return [];
    const [, inQuotes, bare, left, right, cost, feature] = ENTRY_LINE.exec(line) ?? [];
    const surface = inQuotes?.replaceAll('""', '"') ?? (defaults ? bare?.trim() : bare) ?? "";
    const fallback = defaults?.(feature?.replace(/^,*$/, "") || undefined);
    const contextId = (cell?: string, otherwise = NaN) => (cell && cell !== "-1" ? Number(cell) : otherwise);
    const entry = {
      surface,
      leftId: contextId(left, fallback?.leftId),
      rightId: contextId(right, fallback?.rightId),
      cost: cost ? Number(cost) : (fallback?.cost ?? NaN),
      feature: fallback?.feature ?? feature ?? "*",
    };
    const idsFit = entry.leftId >= 0 && entry.leftId < leftIds && entry.rightId >= 0 && entry.rightId < rightIds;
    if (
      surface &&
      surface.length <= LONGEST_SURFACE &&
      !/[\t;]\S/.test(feature ? "" : surface) &&
      idsFit &&
      Math.abs(entry.cost) < 2 ** 15
    )
      return [entry];
    const form = `a word alone, or word,left id,right id,cost,features with ids under ${leftIds} and a cost within ±32,767`;
    throw new InputError(`${name}, line ${grouped(index + 1)}: ${quoted(line)} is not ${form}.`, {
      code: "MALFORMED",
      path: name,
      line: index + 1,
    });
  });
}

/** matrix.def: the two sizes, and then a right id, a left id and a cost on each line. */
function compileMatrix(text: string): Int16Array {
  const numbers = text.matchAll(/(\d+)[ \t]+(\d+)(?:[ \t]+(-?\d+))?/g);
  const [, rightIds, leftIds] = (numbers.next().value ?? [0, 0, 0]).map(Number);
  const matrix = new Int16Array(2 + rightIds * leftIds);
  matrix.set([rightIds, leftIds]);
  for (const [, right, left, cost] of numbers) matrix[2 + Number(right) + rightIds * Number(left)] = Number(cost);
  return matrix;
}

/** char.def: lines that define a class, and lines that give code points their classes, the main one first. */
function compileCharacters(text: string): Buffer {
  const lines = text
    .split("\n")
    .map((line) => line.replace(/#.*/, "").trim().split(/\s+/))
    .filter(([first]) => first);
  const classes = lines.filter(([first]) => !first.startsWith("0x"));
  const infoOf = (names: string[]) => {
    const numbers = names.map((name) => classes.findIndex(([known]) => known === name));
    if (numbers.includes(-1))
      throw new InputError(`char.def uses a class that it does not define, among ${names.join(", ")}.`, {
        code: "MALFORMED",
        path: "char.def",
      });
    const [, alwaysGuesses, groups, longest] = classes[numbers[0]].map(Number);
    return numbers.reduce(
      (bits, number) => bits | (1 << number),
      (numbers[0] << 18) | (longest << 26) | (groups << 30) | (alwaysGuesses << 31),
    );
  };
  const infos = new Int32Array(CODE_POINTS).fill(infoOf(["DEFAULT"]));
  for (const [range, ...names] of lines.filter(([first]) => first.startsWith("0x"))) {
    const [low, high = low] = range.split("..").map(Number);
    infos.fill(infoOf(names), low, high + 1);
  }
  const names = Buffer.from(classes.map(([name]) => name.padEnd(CLASS_NAME_BYTES, "\0")).join(""));
  return Buffer.concat([new Uint8Array(Uint32Array.of(classes.length).buffer), names, new Uint8Array(infos.buffer)]);
}

/** `read` gives the text of a source file by its name. Returns the compiled files by theirs. */
export function compileDictionary(csvNames: readonly string[], read: (name: string) => string): Record<string, Buffer> {
  const matrix = compileMatrix(read("matrix.def"));
  const shape = [matrix[0], matrix[1]] as const;
  const lexicon = (names: readonly string[]) =>
    compileLexicon(
      names.flatMap((name) => parseEntries(read(name), name, shape)),
      shape,
    );
  return {
    "matrix.bin": Buffer.from(matrix.buffer),
    "char.bin": compileCharacters(read("char.def")),
    "unk.dic": lexicon(["unk.def"]),
    "sys.dic": lexicon(csvNames),
  };
}
