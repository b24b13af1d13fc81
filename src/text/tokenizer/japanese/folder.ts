// The files in the folder of a MeCab dictionary.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { explainSystemError, InputError } from "../../../errors.js";
import { checkInput } from "../../../io/bytes/claims.js";

export const SYSTEM_FILES = ["sys.dic", "matrix.bin", "char.bin", "unk.dic"];
export const PACKED = /\.(gz|bz2|xz)$/i;
/** Text packs to about this share of its size, at best. */
const PACKING_RATIO = 12;

/** `work` may touch the file at `path`, and its failure is explained. */
export function withFile<Result>(path: string, work: () => Result): Result {
  try {
    checkInput(path);
    return work();
  } catch (error) {
    throw explainSystemError(error, "read", path);
  }
}

export const readPart = (path: string) => withFile(path, () => readFileSync(path));

/** About how many bytes some files hold, unpacked. */
export function unpackedSize(paths: readonly string[]): number {
  return paths.reduce(
    (sum, path) => sum + withFile(path, () => statSync(path).size) * (PACKED.test(path) ? PACKING_RATIO : 1),
    0,
  );
}

export function decodeSource(bytes: Buffer, path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(
      `${path} is not valid UTF-8. Save it so, or compile it with \`umekomi dictionary\`, which takes other encodings.`,
      { code: "WRONG_ENCODING", path, expected: "utf-8" },
    );
  }
}

/** The user dictionaries that the folder's dicrc names. One that was moved along with the folder is found there. */
export function namedUserDictionaries(folder: string): string[] {
  const path = join(folder, "dicrc");
  const setting = existsSync(path) ? /^userdic *= *(.*\S)/m.exec(readPart(path).toString())?.[1] : undefined;
  return (setting?.split(",") ?? []).map((entry) => {
    const name = entry.trim().replace(/^"(.*)"$/, "$1");
    const places = [resolve(folder, name), resolve(name), join(folder, basename(name))];
    return places.find((place) => existsSync(place)) ?? places[0];
  });
}

/** The path of a source file, which may be packed. */
export function sourcePath(folder: string, name: string): string {
  return (
    ["", ".gz", ".bz2", ".xz"].map((extension) => join(folder, name + extension)).find((path) => existsSync(path)) ??
    join(folder, name)
  );
}

export const hasSources = (folder: string) => existsSync(sourcePath(folder, "matrix.def"));
export const needsCompiling = (folder: string) => !existsSync(join(folder, "sys.dic")) && hasSources(folder);

/** In order of name. Of a file that is there both packed and plain, the plain one. */
export function csvPaths(folder: string): string[] {
  const names = new Set(withFile(folder, () => readdirSync(folder)).map((name) => name.replace(PACKED, "")));
  const paths = [...names]
    .filter((name) => /^[^.].*\.csv$/i.test(name))
    .sort()
    .map((name) => sourcePath(folder, name));
  if (paths.length > 0) return paths;
  throw new InputError(`${folder} has neither sys.dic nor CSV files, so it is no MeCab dictionary.`, {
    code: "UNSUPPORTED",
    path: folder,
  });
}

export function sourcePaths(folder: string): string[] {
  return [...["matrix.def", "char.def", "unk.def"].map((name) => sourcePath(folder, name)), ...csvPaths(folder)];
}

/** For a call that cannot wait, and so cannot stream or unpack. */
export function checkCanBeReadWhole(paths: readonly string[], name: string): void {
  if (paths.some((path) => PACKED.test(path)) || unpackedSize(paths) > 2 ** 28)
    throw new InputError(
      `${name} is packed, or too large to compile here. Compile it once with \`umekomi dictionary\` or compileDictionary(), and give the result as \`mecabDictionary\`.`,
      { code: "OVER_LIMIT", path: name, limit: 2 ** 28 },
    );
}
