// Compiles dictionaries of any size into a folder in MeCab's own format, as streams.
import { existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { explainSystemError, InputError, OptionError } from "../../../errors.js";
import { ByteReader } from "../../../io/bytes/byte-reader.js";
import { unpacked } from "../../../io/bytes/compression.js";
import { readBytes } from "../../../io/bytes/source.js";
import { readText, type TextFileOptions } from "../../../io/bytes/text-file.js";
import { type Chunks, writeWhole } from "../../../io/bytes/write-whole.js";
import { resolveOptions } from "../../../options.js";
import { countLineEnds } from "../normalize.js";
import { type DictionaryOptions, dictionaryOptions } from "../options.js";
import { compileCharacters, MatrixBuilder } from "./compile.js";
import { addEntries, type UserRules } from "./entries.js";
import {
  csvPaths,
  hasSources,
  namedUserDictionaries,
  needsCompiling,
  readPart,
  SYSTEM_FILES,
  sourcePath,
} from "./folder.js";
import { checkIsCompiledFor, HEADER_BYTES, isLexicon, type MatrixShape } from "./lexicon.js";
import { LexiconBuilder } from "./lexicon-builder.js";
import { cacheFolder, openFolder, SHIPPED } from "./system-dictionary.js";
import { userDictionaryPaths, userRules } from "./user-dictionary.js";

const LONGEST_LINE = 2 ** 20;

const MARK = "; Compiled by umekomi.";

type Files = [name: string, chunks: Chunks][];

async function readLexicon(paths: readonly string[], shape: MatrixShape, reading: TextFileOptions, user?: UserRules) {
  const lexicon = new LexiconBuilder(shape);
  for (const path of paths) {
    let [rest, firstLine] = ["", 1];
    for await (const piece of readText(path, reading)) {
      const text = rest + piece;
      // A line that long is no entry, and is refused now.
      const end = text.lastIndexOf("\n") + 1 || (text.length > LONGEST_LINE ? text.length : 0);
      addEntries(lexicon, text.slice(0, end), { path, firstLine }, user);
      [rest, firstLine] = [text.slice(end), firstLine + countLineEnds(text)];
    }
    addEntries(lexicon, rest, { path, firstLine }, user);
  }
  if (lexicon.size === 0) throw new InputError(`${paths[0]} has no words.`, { code: "EMPTY_INPUT", path: paths[0] });
  return lexicon;
}

async function* contentOf(path: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
  const reader = await unpacked(new ByteReader(readBytes(path, signal), path));
  try {
    yield* reader.pieces();
  } finally {
    await reader.close();
  }
}

async function isCompiled(path: string, shape: MatrixShape): Promise<boolean> {
  for await (const head of contentOf(path)) {
    if (isLexicon(head)) checkIsCompiledFor(head.subarray(0, HEADER_BYTES), path, shape);
    return isLexicon(head);
  }
  return false;
}

async function compileSystem(folder: string, reading: TextFileOptions): Promise<{ files: Files; entries: number }> {
  const paths = csvPaths(folder);
  const matrix = new MatrixBuilder(sourcePath(folder, "matrix.def"));
  for await (const piece of contentOf(sourcePath(folder, "matrix.def"), reading.signal)) matrix.add(piece);
  const { bytes, shape } = matrix.finish();
  let classes = "";
  for await (const piece of readText(sourcePath(folder, "char.def"), reading)) classes += piece;
  const [unknown, system] = [
    await readLexicon([sourcePath(folder, "unk.def")], shape, reading),
    await readLexicon(paths, shape, reading),
  ];
  const files: Files = [
    ["matrix.bin", [bytes]],
    ["char.bin", [compileCharacters(classes)]],
    ["unk.dic", unknown.file({ isUser: false })],
    ["sys.dic", system.file({ isUser: false })],
  ];
  return { files, entries: system.size };
}

function holdsAnother(folder: string): boolean {
  const dicrc = join(folder, "dicrc");
  return existsSync(dicrc)
    ? !readPart(dicrc).includes(MARK)
    : !resolve(folder).startsWith(cacheFolder()) && existsSync(join(folder, "sys.dic"));
}

/** The dicrc comes last, so that its presence shows a whole dictionary. */
async function writeFolder(output: string, files: Files, signal?: AbortSignal): Promise<void> {
  const added = files.map(([name]) => name).filter((name) => !SYSTEM_FILES.includes(name));
  const dicrc = `${MARK}\ncost-factor = 800\nbos-feature = BOS/EOS\n${added.length > 0 ? `userdic = ${added.join(",")}\n` : ""}`;
  await writeWhole(
    [...files, ["dicrc", [Buffer.from(dicrc)]] as Files[0]].map(([name, chunks]) => [join(output, name), chunks]),
    signal,
  );
}

/**
 * Compiles a folder of MeCab sources, or adds the words of CSV files to IPADIC or to `mecabDictionary`. The `output`
 * folder then serves as `mecabDictionary`, and opens at once.
 * @example await compileDictionary("mecab-user-dict-seed.20200910.csv.xz", "neologd")
 */
export async function compileDictionary(
  sources: string | readonly string[],
  output: string,
  options: DictionaryOptions = {},
): Promise<{ entries: number }> {
  const settings = resolveOptions(dictionaryOptions, options);
  const { signal } = options;
  const [first, ...others] = [sources].flat();
  const isSystem = statSync(first, { throwIfNoEntry: false })?.isDirectory() && hasSources(first);
  const base = resolve(isSystem ? first : (settings.mecabDictionary ?? SHIPPED));
  if ((isSystem && (others.length > 0 || settings.mecabDictionary)) || (!isSystem && needsCompiling(base)))
    throw new OptionError(
      "Compile the folder of sources on its own first. Then add the other files, with the result as `mecabDictionary`.",
      { code: "CONFLICTING_OPTIONS" },
    );
  if (base === resolve(output) || holdsAnother(output))
    throw new InputError(`${output} holds a dictionary that umekomi did not compile. Name another folder.`, {
      code: "WOULD_OVERWRITE",
      path: output,
    });
  await mkdir(output, { recursive: true }).catch((error) => Promise.reject(explainSystemError(error, "write", output)));
  const reading = { ...settings, signal };
  const named = namedUserDictionaries(base);
  const copies = (paths: readonly string[]): Files =>
    paths.map((path, index) => [`user-${index + 1}.dic`, contentOf(path, signal)]);
  if (isSystem) {
    const { files, entries } = await compileSystem(base, reading);
    await writeFolder(output, [...files, ...copies(named)], signal);
    return { entries };
  }
  const dictionary = openFolder(base, true);
  const [compiled, texts]: string[][] = [[], []];
  for (const path of userDictionaryPaths(sources))
    ((await isCompiled(path, dictionary.shape)) ? compiled : texts).push(path);
  const lexicon =
    texts.length > 0 ? await readLexicon(texts, dictionary.shape, reading, userRules(dictionary, settings)) : undefined;
  const files: Files = [
    ...SYSTEM_FILES.map((name): Files[0] => [name, contentOf(join(base, name), signal)]),
    ...copies([...named, ...compiled]),
  ];
  await writeFolder(output, lexicon ? [...files, ["user.dic", lexicon.file({ isUser: true })]] : files, signal);
  return { entries: lexicon?.size ?? 0 };
}
