// Names, finds and remembers MeCab dictionaries. Each is read once for as long as something uses it.
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { InputError } from "../../../errors.js";
import { quoted } from "../../../wording.js";
import type { SystemDictionary } from "../options.js";
import { type Dictionary, readDictionary } from "./dictionary.js";
import { hasSources } from "./folder.js";

export const SHIPPED = fileURLToPath(new URL("../../../../ipadic", import.meta.url));
/** Where Debian, MeCab's own installer and Homebrew put dictionaries. */
const USUAL_FOLDERS = [
  "/var/lib/mecab/dic",
  "/usr/lib/mecab/dic",
  "/usr/lib/x86_64-linux-gnu/mecab/dic",
  "/usr/lib/aarch64-linux-gnu/mecab/dic",
  "/usr/local/lib/mecab/dic",
  "/opt/homebrew/lib/mecab/dic",
];

const inUse = new Map<string, WeakRef<Dictionary>>();
const fingerprints = new WeakMap<Dictionary, string>();
/** The folder of each fingerprint that this process has been given. */
const givenFolders = new Map<string, string>();

/** Where large sources are kept once they are compiled. */
export function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "umekomi", "dictionaries");
}

export function openFolder(folder: string, withFeatures: boolean): Dictionary {
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  const changedAt = names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.ctimeMs);
  const key = JSON.stringify([folder, withFeatures, changedAt]);
  const dictionary = inUse.get(key)?.deref() ?? readDictionary(folder, withFeatures);
  inUse.set(key, new WeakRef(dictionary));
  return dictionary;
}

/** CRC-32 of all that decides where text is cut. The features are often not read, so they count by their places alone. */
function fingerprintOf(dictionary: Dictionary): string {
  const { system, unknown, matrix, characters, added } = dictionary;
  const parts = [
    system.trie,
    system.entries,
    unknown.trie,
    unknown.entries,
    matrix,
    characters,
    ...added.flatMap(({ trie, entries }) => [trie, entries]),
  ];
  const fingerprint =
    fingerprints.get(dictionary) ??
    parts
      .reduce((sum, part) => crc32(part, sum), 0)
      .toString(16)
      .padStart(8, "0");
  fingerprints.set(dictionary, fingerprint);
  return fingerprint;
}

/** What a file stores of the dictionary in a folder. */
export function identifyDictionary(path: string, withFeatures: boolean): SystemDictionary {
  const folder = resolve(path);
  const fingerprint = fingerprintOf(openFolder(folder, withFeatures));
  givenFolders.set(fingerprint, folder);
  return { name: basename(folder), fingerprint, folder };
}

/** The dictionary that was asked for, wherever it lies on this machine; or the shipped IPADIC. */
export function findDictionary(wanted: SystemDictionary | undefined, withFeatures: boolean): Dictionary {
  return wanted ? locateDictionary(wanted, withFeatures).dictionary : openFolder(SHIPPED, withFeatures);
}

export function locateDictionary(
  wanted: SystemDictionary,
  withFeatures: boolean,
): { folder: string; dictionary: Dictionary } {
  const { name, fingerprint, folder } = wanted;
  const places = [
    folder,
    givenFolders.get(fingerprint ?? ""),
    ...[cacheFolder(), ...USUAL_FOLDERS].map((usual) => join(usual, basename(name))),
  ];
  const found = [...new Set(places)].filter(
    (place): place is string => place !== undefined && (existsSync(join(place, "sys.dic")) || hasSources(place)),
  );
  for (const place of found) {
    const dictionary = openFolder(place, withFeatures);
    if (!fingerprint || fingerprint === fingerprintOf(dictionary)) return { folder: place, dictionary };
  }
  const cause = found.length > 0 ? `and ${found[0]} holds another` : "which is not in the usual places";
  throw new InputError(
    `The embedding's text was split with the MeCab dictionary ${quoted(name)}${fingerprint ? ` (fingerprint ${fingerprint})` : ""}, ${cause}. Give its folder as \`mecabDictionary\`.`,
    { code: "DICTIONARY_NEEDED", expected: name, path: found[0] },
  );
}
