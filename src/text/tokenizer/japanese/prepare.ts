// Before a pass over a corpus, turns dictionaries that are packed or large into ones that open at once.
import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { readText } from "../../../io/bytes/text-file.js";
import type { Hooks } from "../../../options.js";
import type { DictionaryOptions, TextChoices, UserDictionary } from "../options.js";
import { compileDictionary } from "./compile-folder.js";
import { needsCompiling, PACKED, sourcePaths, unpackedSize } from "./folder.js";
import { cacheFolder, findDictionary, identifyDictionary, locateDictionary, SHIPPED } from "./system-dictionary.js";
import { joinChecked, MOST_HELD_BYTES, readUserDictionary, userDictionaryPaths } from "./user-dictionary.js";

type Dictionaries = Pick<TextChoices, "mecabDictionary" | "userDictionary">;

/** Compiles into the cache, unless that has been done for these very `inputs`. */
async function compileOnce(
  sources: readonly string[],
  inputs: readonly string[],
  options: DictionaryOptions,
): Promise<string> {
  const states = inputs.map((path) => [resolve(path), statSync(path).size, statSync(path).mtimeMs]);
  const key = createHash("sha256")
    .update(JSON.stringify([states, options.lowercase, options.normalize, options.textRules]))
    .digest("hex");
  const folder = join(cacheFolder(), `${basename(resolve(sources[0])).replace(/\..*/, "")}-${key.slice(0, 12)}`);
  if (existsSync(join(folder, "dicrc"))) return folder;
  options.onNotice?.(`Compiling ${sources.join(", ")} into ${folder}. Later runs open that at once.`);
  await compileDictionary(sources, folder, options);
  return folder;
}

async function readPacked(path: string, signal?: AbortSignal): Promise<UserDictionary> {
  let entries = "";
  for await (const piece of readText(path, { encoding: "utf-8", signal })) entries += piece;
  return { name: basename(path), entries };
}

export async function prepareDictionaries(choices: TextChoices & Hooks): Promise<Dictionaries> {
  const { userDictionary, lowercase, normalize, textRules, signal, onNotice } = choices;
  let { mecabDictionary } = choices;
  if (typeof mecabDictionary === "string" && needsCompiling(mecabDictionary)) {
    const inputs = sourcePaths(mecabDictionary);
    if (inputs.some((path) => PACKED.test(path)) || unpackedSize(inputs) > MOST_HELD_BYTES)
      mecabDictionary = await compileOnce([mecabDictionary], inputs, { signal, onNotice });
  }
  if (!userDictionary || (typeof userDictionary === "object" && "name" in userDictionary))
    return { mecabDictionary, userDictionary };

  const paths = userDictionaryPaths(userDictionary);
  const large =
    unpackedSize(paths) > MOST_HELD_BYTES
      ? paths.filter((path) => unpackedSize([path]) > MOST_HELD_BYTES / 2 / paths.length)
      : [];
  if (large.length > 0) {
    const base =
      typeof mecabDictionary === "object"
        ? locateDictionary(mecabDictionary, false).folder
        : (mecabDictionary ?? SHIPPED);
    const compiled = needsCompiling(base) ? await compileOnce([base], sourcePaths(base), { signal, onNotice }) : base;
    const inputs = [
      ...large,
      join(compiled, "sys.dic"),
      ...[join(compiled, "dicrc")].filter((path) => existsSync(path)),
    ];
    mecabDictionary = await compileOnce(large, inputs, {
      mecabDictionary: compiled,
      lowercase,
      normalize,
      textRules,
      signal,
      onNotice,
    });
  }
  const small: UserDictionary[] = [];
  for (const path of paths.filter((each) => !large.includes(each)))
    small.push(PACKED.test(path) ? await readPacked(path, signal) : readUserDictionary(path));
  if (small.length === 0) return { mecabDictionary, userDictionary: undefined };
  const system = typeof mecabDictionary === "string" ? identifyDictionary(mecabDictionary, true) : mecabDictionary;
  return { mecabDictionary: system, userDictionary: joinChecked(small, findDictionary(system, true)) };
}
