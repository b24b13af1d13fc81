import { basename } from "node:path";
import { InputError } from "../../../errors.js";
import { quoted } from "../../../wording.js";
import type { UserDictionary } from "../options.js";
import { type EntryDefaults, parseEntries } from "./compile.js";
import { type Dictionary, decodeSource, readPart } from "./dictionary.js";
import { allKeys } from "./double-array.js";
import { compileLexicon, ENTRY_BYTES, entriesOf, entryAt, isLexicon, type Lexicon, parseLexicon } from "./lexicon.js";

/** Below that of nearly every noun in IPADIC, so that a user's word wins over its parts. */
const USER_WORD_COST = 1000;

export function readUserDictionary(path: string): UserDictionary {
  const file = readPart(path);
  return { name: basename(path), entries: isLexicon(file) ? file : decodeSource(file, path) };
}

/** A compiled dictionary is written back as MeCab's CSV. */
function linesOf({ name, entries = "" }: UserDictionary): string[] {
  if (typeof entries === "string") return entries.split(/\r\n?|\n/);
  const lexicon = parseLexicon(Buffer.from(entries), name, [Infinity, Infinity]);
  return [...allKeys(lexicon.trie)].flatMap(([key, value]) =>
    entriesOf(lexicon, value).map(({ leftId, rightId, cost, feature }) =>
      [`"${key.toString().replaceAll('"', '""')}"`, leftId, rightId, cost, feature].join(),
    ),
  );
}

/** The words alone, since context ids and features mean nothing to another system dictionary. */
export function withWordsAlone(dictionary: UserDictionary): UserDictionary {
  const words = linesOf(dictionary).map((line) => /^"(?:[^"]|"")+"|^[^,]*/.exec(line)?.[0]);
  return { name: dictionary.name, entries: dictionary.entries && words.join("\n") };
}

export function joinUserDictionaries(given: readonly (UserDictionary | undefined)[]): UserDictionary | undefined {
  const held = given.filter((dictionary) => dictionary?.entries !== undefined) as UserDictionary[];
  if (new Set(held.map(({ entries }) => entries)).size < 2) return held[0] ?? given.find(Boolean);
  return { name: held[0].name, entries: [...new Set(held.flatMap(linesOf))].join("\n") };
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

/** The system dictionary must have its features. */
export function compileUserDictionary(
  { name, entries }: UserDictionary,
  { system, shape, noun, lemmaField }: Dictionary,
): Lexicon {
  if (entries === undefined) {
    throw new InputError(
      `The embedding's text was split with the user dictionary ${quoted(name)}, which its file names but does not hold. Give that file as \`userDictionary\`.`,
      { code: "DICTIONARY_NEEDED", expected: name },
    );
  }
  if (typeof entries !== "string")
    return parseLexicon(Buffer.from(entries.buffer, entries.byteOffset, entries.length), name, shape);
  const parsed = parseEntries(entries, name, shape, userDefaults(system, noun, lemmaField));
  if (parsed.length === 0) throw new InputError(`${name} has no words.`, { code: "EMPTY_INPUT", path: name });
  return parseLexicon(compileLexicon(parsed, shape), name, shape);
}
