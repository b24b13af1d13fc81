import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../../../errors.js";
import { quoted } from "../../../wording.js";
import { normalizeText, type Spelling } from "../normalize.js";
import type { UserDictionary } from "../options.js";
import type { Dictionary } from "./dictionary.js";
import { allKeys } from "./double-array.js";
import { addEntries, type UserRules } from "./entries.js";
import { checkCanBeReadWhole, csvPaths, decodeSource, readPart } from "./folder.js";
import {
  checkIsCompiledFor,
  ENTRY_BYTES,
  type Entry,
  entriesOf,
  entryAt,
  isLexicon,
  type Lexicon,
  parseLexicon,
} from "./lexicon.js";
import { LexiconBuilder } from "./lexicon-builder.js";

/** A user dictionary up to this size is held whole by the embedding. Larger ones become part of the system dictionary. */
export const MOST_HELD_BYTES = 2 ** 24;

/** Below that of nearly every noun in IPADIC, so that a user's word wins over its parts. */
const USER_WORD_COST = 1000;

/** The files that the option stands for. As in MeCab, commas may part them, and a folder stands for its CSV files. */
export function userDictionaryPaths(given: string | readonly string[]): string[] {
  return [given]
    .flat()
    .flatMap((path) => (existsSync(path) ? path : path.split(",")))
    .flatMap((path) => (statSync(path, { throwIfNoEntry: false })?.isDirectory() ? csvPaths(path) : path));
}

export function readUserDictionary(path: string): UserDictionary {
  checkCanBeReadWhole([path], path);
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

/** Joins dictionaries that were just read, and refuses any that does not suit the system's while its name is known. */
export function joinChecked(dictionaries: readonly UserDictionary[], system: Dictionary): UserDictionary | undefined {
  for (const { name, entries = "" } of dictionaries) {
    if (typeof entries !== "string") checkIsCompiledFor(Buffer.from(entries), name, system.shape);
    else if (dictionaries.length > 1)
      addEntries(new LexiconBuilder(system.shape), entries, { path: name }, userRules(system));
  }
  return joinUserDictionaries(dictionaries);
}

/**
 * A user's word without context ids takes those of the system's words of its part of speech, or of a plain noun. The
 * word and its base form are spelt as the text will be. The system dictionary must have its features.
 */
export function userRules({ system, noun, lemmaField }: Dictionary, spelling?: Spelling): UserRules {
  const kindOf = (feature: string) => feature.split(",", Math.min(6, lemmaField)).join();
  let kinds: Map<string, typeof noun> | undefined;
  const defaultsFor = (feature?: string) => {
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
  if (!spelling || spelling.textRules === 1) return { defaultsFor, respell: (entry) => entry };
  const lemma = new RegExp(`^((?:(?:"[^"]*"|[^,]*),){${lemmaField}})("[^"]*"|[^,]*)`);
  // Most entries are of plain kana and kanji, which no rule changes.
  const plain = (text: string) =>
    /^[ぁ-ゖァ-ー一-鿿]*$/.test(text) ? text : normalizeText(text, spelling).trim() || text;
  const respell = (entry: Entry) => {
    const [whole, before, base = ""] = lemma.exec(entry.feature) ?? [];
    const spelt = plain(base);
    return {
      ...entry,
      surface: plain(entry.surface),
      feature: whole && spelt !== base ? before + spelt + entry.feature.slice(whole.length) : entry.feature,
    };
  };
  return { defaultsFor, respell };
}

function finish(builder: LexiconBuilder, name: string): Lexicon {
  return parseLexicon(Buffer.concat([...builder.file({ isUser: true })]), name, builder.shape);
}

/** The entries of a compiled dictionary that the text will spell otherwise, in that spelling. */
export function respeltEntries(lexicon: Lexicon, system: Dictionary, spelling: Spelling): Lexicon[] {
  if (spelling.textRules === 1 || lexicon.trie.length > MOST_HELD_BYTES) return [];
  const [builder, { respell }] = [new LexiconBuilder(system.shape), userRules(system, spelling)];
  for (const [key, value] of allKeys(lexicon.trie)) {
    const surface = key.toString();
    if (normalizeText(surface, spelling) !== surface)
      for (const entry of entriesOf(lexicon, value)) builder.add(respell({ ...entry, surface }));
  }
  return builder.size > 0 ? [finish(builder, "the user dictionary")] : [];
}

export function compileUserDictionary(
  { name, entries }: UserDictionary,
  system: Dictionary,
  spelling: Spelling,
): Lexicon[] {
  if (entries === undefined) {
    throw new InputError(
      `The embedding's text was split with the user dictionary ${quoted(name)}, which its file names but does not hold. Give that file as \`userDictionary\`.`,
      { code: "DICTIONARY_NEEDED", expected: name },
    );
  }
  if (typeof entries !== "string") {
    const compiled = parseLexicon(Buffer.from(entries.buffer, entries.byteOffset, entries.length), name, system.shape);
    return [compiled, ...respeltEntries(compiled, system, spelling)];
  }
  const builder = new LexiconBuilder(system.shape);
  addEntries(builder, entries, { path: name }, userRules(system, spelling));
  if (builder.size === 0) throw new InputError(`${name} has no words.`, { code: "EMPTY_INPUT", path: name });
  return [finish(builder, name)];
}
