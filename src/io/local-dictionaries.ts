// Finds, on this machine, the dictionaries that a native file names and does not hold.
import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../errors.js";
import { joinUserDictionaries, readUserDictionary } from "../text/tokenizer/japanese/user-dictionary.js";
import type { UserDictionary } from "../text/tokenizer/options.js";
import type { LoadOptions } from "./options.js";
import type { ReadContext } from "./reading/context.js";

const MOST_BYTES = 2 ** 29;
const JAPANESE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/**
 * Version 1 stored a path on its author's machine. Here that may lead to a private file, which would be copied into
 * whatever is saved next. So a text counts only if the vocabulary shows that it was the dictionary.
 */
function authorsDictionary(path: string, words: readonly string[]): UserDictionary | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MOST_BYTES) return undefined;
    const dictionary = readUserDictionary(path);
    if (typeof dictionary.entries !== "string") return dictionary;
    const known = new Set(words.map((word) => word.toLowerCase()));
    const lines = dictionary.entries
      .toLowerCase()
      .split(/[\r\n]+/)
      .filter(Boolean);
    // In MeCab's CSV, the word is the first cell, and its base form the eleventh.
    const used = lines.filter((line) =>
      [0, 10].some((cell) => known.has(line.split(",")[cell]?.replaceAll('"', "").trim())),
    );
    return used.some((line) => JAPANESE.test(line)) || used.length > lines.length / 2 ? dictionary : undefined;
  } catch (error) {
    if (error instanceof InputError || (error instanceof Error && "errno" in error)) return undefined;
    throw error;
  }
}

export function dictionaryFinder(path: string, options: LoadOptions): ReadContext["findDictionaries"] {
  return (settings, words, userPath) => {
    let { mecabDictionary, userDictionary } = settings;
    if (mecabDictionary) {
      const folder = resolve(
        options.mecabDictionary ?? mecabDictionary.folder ?? resolve(dirname(path), mecabDictionary.name),
      );
      mecabDictionary = { ...mecabDictionary, folder };
    }
    if (userDictionary && userDictionary.entries === undefined) {
      const found = options.userDictionary
        ? joinUserDictionaries([options.userDictionary].flat().map(readUserDictionary))
        : userPath && authorsDictionary(userPath, words);
      userDictionary = found || userDictionary;
    }
    return { ...settings, mecabDictionary, userDictionary };
  };
}
