import { InputError, OptionError } from "../../../errors.js";
import { instantiate } from "../../../runtime/kernels.js";
import { layOut, layOutPerThread } from "../../../runtime/layout.js";
import { quoted } from "../../../wording.js";
import type { TextChoices, TextSettings, UserDictionary } from "../options.js";
import type { Dictionary } from "./dictionary.js";
import type { Lexicon } from "./lexicon.js";
import { findDictionary, identifyDictionary } from "./system-dictionary.js";
import {
  compileUserDictionary,
  joinChecked,
  readUserDictionary,
  respeltEntries,
  userDictionaryPaths,
} from "./user-dictionary.js";

export const HAS_ANALYSER = true;

/** Well above the longest chunk of Japanese that src/text/tokenizer/chunker.ts makes. */
const MAX_TEXT_BYTES = 2 ** 20;
/** Upper bounds. Pages that stay untouched take no RAM. */
const THREAD_SIZES = { text: MAX_TEXT_BYTES + 16, ends: 4 * MAX_TEXT_BYTES + 8, nodes: 2 ** 21, output: 2 ** 22 };

/** Room for user dictionaries of some 100,000 words, so that they can take turns in one memory. */
const SHARED_USER_BYTES = 2 ** 24;

/** What one tokenizer adds to a system dictionary: the user's words, the wanted parts of speech, the list of lexicons. */
interface UserTables {
  readonly address: number;
  readonly bytes: Uint8Array;
}

/** All that one thread needs to analyse text. It can be sent to a worker, and shares the dictionary with the others. */
export interface AnalyserThread {
  readonly memory: WebAssembly.Memory;
  readonly variables: { readonly output: number };
  readonly text: number;
  /** Given where the memory serves several tokenizers: the tables to put back, and the dictionary, to keep it cached. */
  readonly shared?: { readonly tables: UserTables; readonly dictionary: Dictionary };
}

interface JapaneseKernel {
  begin(text: number, length: number): void;
  isDone(): boolean;
  analyse(): number;
}

/** Each part of speech as the start of a feature: 名詞-固有名詞 as "名詞,固有名詞,". */
function tagPrefixes(pos: string | undefined, features: readonly Buffer[]): string[] {
  return (pos?.split(/[,、\s]+/).filter(Boolean) ?? []).map((tag) => {
    const prefix = `${tag.replaceAll("-", ",")},`;
    if (features.some((all) => all.includes(`\0${prefix}`) || all.subarray(0, 200).indexOf(prefix) === 0))
      return prefix;
    throw new OptionError(
      `The dictionary has no part of speech ${quoted(tag)}. Give \`pos\` names such as 名詞,動詞,形容詞 or 名詞-固有名詞.`,
      { code: "INVALID_OPTION", found: tag },
    );
  });
}

const partsOf = ({ trie, entries, features }: Lexicon) => [trie, entries, features];
const sizesOf = (parts: readonly Uint8Array[]): Record<string, number> =>
  Object.fromEntries(parts.map(({ length }, index) => [index, length]));

function needsFeatures({ lemma, pos, userDictionary }: TextSettings | TextChoices): boolean {
  return lemma || Boolean(pos) || Boolean(userDictionary);
}

/** Reads the dictionaries that are given as paths. */
export function openDictionaries(choices: TextChoices): Pick<TextSettings, "mecabDictionary" | "userDictionary"> {
  const { mecabDictionary: system, userDictionary: user } = choices;
  const mecabDictionary = typeof system === "string" ? identifyDictionary(system, needsFeatures(choices)) : system;
  if (!user || (typeof user === "object" && "name" in user))
    return { mecabDictionary, userDictionary: (user as UserDictionary) || undefined };
  return {
    mecabDictionary,
    userDictionary: joinChecked(
      userDictionaryPaths(user).map(readUserDictionary),
      findDictionary(mecabDictionary, true),
    ),
  };
}

/** Takes the room after a dictionary for some threads and for `UserTables`. If that is taken, the dictionary is read again. */
function loadSystem(given: Dictionary, threadCount: number, userRoom: number) {
  const needed = layOutPerThread(THREAD_SIZES, threadCount, 0).end + userRoom + 2 ** 12;
  const dictionary = (given.spare?.bytes ?? 0) >= needed ? given : given.readAgain(needed);
  const own = layOutPerThread(THREAD_SIZES, threadCount, dictionary.spare?.address ?? 0);
  dictionary.spare = undefined;
  return { dictionary, threads: own.threads, user: { address: own.end, room: userRoom } };
}

type LoadedSystem = ReturnType<typeof loadSystem>;

/** The parts of `UserTables` that do not depend on where they lie. */
function userParts(settings: TextSettings, dictionary: Dictionary): Uint8Array[] {
  const { pos, userDictionary } = settings;
  const added = addedTo(dictionary, settings);
  const user = [
    ...added.flatMap((lexicon) => respeltEntries(lexicon, dictionary, settings)),
    ...(userDictionary ? compileUserDictionary(userDictionary, dictionary, settings) : []),
  ];
  const all = [dictionary.system, dictionary.unknown, ...added, ...user];
  const prefixes = tagPrefixes(
    pos,
    all.map(({ features }) => features),
  );
  return [new Uint8Array(4 * 3 * all.length), Buffer.from(`${prefixes.join("\0")}\0\0`), ...user.flatMap(partsOf)];
}

/** The first release, whose files have no fingerprint, did not read a dicrc. */
const addedTo = ({ added }: Dictionary, { mecabDictionary }: TextSettings) =>
  mecabDictionary?.fingerprint ? added : [];

const roomFor = (parts: readonly Uint8Array[]) => layOut(sizesOf(parts), 0).end;

function configure(loaded: LoadedSystem, parts: readonly Uint8Array[], settings: TextSettings, showsTags: boolean) {
  const { dictionary, user } = loaded;
  const { memory, system, unknown, matrix, characters, unknownWords, shape, lemmaField } = dictionary;
  const addresses = Object.values(layOut(sizesOf(parts), user.address).addresses);
  const [listAt, wantedTags, ...userLexicons] = addresses;
  const bytes = new Uint8Array(roomFor(parts));
  for (const [index, part] of parts.entries()) bytes.set(part, addresses[index] - user.address);
  const placesOf = (lexicons: readonly Lexicon[]) => lexicons.flatMap(partsOf).map(({ byteOffset }) => byteOffset);
  const known = [...placesOf([system, ...addedTo(dictionary, settings)]), ...userLexicons];
  new Uint32Array(bytes.buffer).set([...known, ...placesOf([unknown])]);
  const common = {
    matrix: matrix.byteOffset,
    characters: characters.byteOffset,
    unknownWords: unknownWords.byteOffset,
    matrixWidth: shape[0],
    lemmaField: settings.lemma ? lemmaField : 0,
    showsTags,
    lexicons: listAt,
    lexiconCount: known.length / 3,
    wantedTags,
  };
  const threads = loaded.threads.map(({ text, ...own }) => ({ memory, variables: { ...common, ...own }, text }));
  return { threads, tables: { address: user.address, bytes } };
}

/** The tables that each memory holds now. */
const installed = new WeakMap<WebAssembly.Memory, UserTables>();

function install(memory: WebAssembly.Memory, tables: UserTables): void {
  if (installed.get(memory) !== tables) new Uint8Array(memory.buffer).set(tables.bytes, tables.address);
  installed.set(memory, tables);
}

/** Analysers in a memory of their own, for one pass over a corpus. */
export function analysersForThreads(settings: TextSettings, threadCount: number, showsTags: boolean): AnalyserThread[] {
  const withFeatures = showsTags || needsFeatures(settings);
  const dictionary = findDictionary(settings.mecabDictionary, withFeatures);
  const parts = userParts(settings, dictionary);
  const loaded = loadSystem(dictionary, threadCount, roomFor(parts));
  const { threads, tables } = configure(loaded, parts, settings, showsTags);
  install(loaded.dictionary.memory, tables);
  return threads;
}

const sharedSystems = new WeakMap<Dictionary, LoadedSystem>();

/** An analyser for the calling thread. All that use one system dictionary share its memory, which goes with the last. */
export function sharedAnalyser(settings: TextSettings): AnalyserThread {
  const withFeatures = needsFeatures(settings);
  const dictionary = findDictionary(settings.mecabDictionary, withFeatures);
  const parts = userParts(settings, dictionary);
  let loaded = sharedSystems.get(dictionary);
  if (!loaded || loaded.user.room < roomFor(parts)) {
    loaded = loadSystem(dictionary, 1, Math.max(SHARED_USER_BYTES, roomFor(parts)));
    sharedSystems.set(dictionary, loaded);
    // If it was read again, the first memory can go with the pass that took it.
    Object.assign(dictionary, loaded.dictionary);
  }
  const { threads, tables } = configure(loaded, parts, settings, false);
  return { ...threads[0], shared: { tables, dictionary } };
}

/** The tokens of a text of at most `MAX_TEXT_BYTES`, each followed by the mark for a token's end. */
export function analyse({ memory, variables, text: address, shared }: AnalyserThread, text: string): Buffer {
  if (shared) install(memory, shared.tables);
  const kernel = instantiate<JapaneseKernel>("japanese", memory, variables);
  const batches: Buffer[] = [];
  try {
    kernel.begin(address, Buffer.from(memory.buffer, address, MAX_TEXT_BYTES).write(text));
    while (!kernel.isDone())
      batches.push(Buffer.from(new Uint8Array(memory.buffer, variables.output, kernel.analyse())));
  } catch (cause) {
    throw new InputError("The MeCab dictionary is damaged: its index points outside it. Install or compile it again.", {
      code: "DAMAGED_FILE",
      cause,
    });
  }
  return Buffer.concat(batches);
}
