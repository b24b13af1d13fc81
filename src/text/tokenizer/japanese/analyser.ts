import { InputError, OptionError } from "../../../errors.js";
import { instantiate } from "../../../runtime/kernels.js";
import { layOut, layOutPerThread } from "../../../runtime/layout.js";
import { createArena } from "../../../runtime/memory.js";
import { quoted } from "../../../wording.js";
import type { TextSettings } from "../options.js";
import { readDictionary } from "./dictionary.js";

/** Well above the longest chunk of Japanese that src/text/chunker.ts makes. */
const MAX_TEXT_BYTES = 2 ** 20;
/** Upper bounds. Pages that stay untouched take no RAM. */
const THREAD_SIZES = { text: MAX_TEXT_BYTES + 16, ends: 4 * MAX_TEXT_BYTES + 8, nodes: 2 ** 21, output: 2 ** 22 };

/** All that one thread needs to analyse text. It can be sent to a worker, and shares the dictionary with the others. */
export interface AnalyserThread {
  readonly memory: WebAssembly.Memory;
  readonly variables: { readonly output: number };
  readonly text: number;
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

/** Loads the dictionary into one memory, with room for `threadCount` threads to work on it. */
export function loadAnalyser(
  { mecabDictionary, userDictionary, lemma, pos }: TextSettings,
  threadCount: number,
  showsTags: boolean,
): AnalyserThread[] {
  const needsFeatures = lemma || showsTags || Boolean(pos);
  const dictionary = readDictionary(needsFeatures, mecabDictionary, userDictionary);
  const lexicons = [...dictionary.lexicons, dictionary.unknown];
  const prefixes = tagPrefixes(
    pos,
    lexicons.map(({ features }) => features),
  );
  const parts = lexicons.flatMap(({ trie, entries, features }) => [
    trie,
    entries,
    needsFeatures ? features : Buffer.alloc(0),
  ]);
  const tables = {
    matrix: dictionary.matrix,
    characters: dictionary.characters,
    unknownWords: new Uint8Array(dictionary.unknownWords.buffer),
    wantedTags: Buffer.from(`${prefixes.join("\0")}\0\0`),
  };
  const sizesOf = (regions: object) =>
    Object.fromEntries(Object.entries(regions).map(([name, bytes]) => [name, bytes.length]));
  const partLayout = layOut(sizesOf(parts));
  const shared = layOut<string>({ ...sizesOf(tables), lexicons: 4 * parts.length }, partLayout.end);
  const own = layOutPerThread(THREAD_SIZES, threadCount, shared.end);

  const memory = createArena(own.end);
  const bytes = new Uint8Array(memory.buffer);
  for (const [index, part] of parts.entries()) bytes.set(part, partLayout.addresses[index]);
  for (const [name, table] of Object.entries(tables)) bytes.set(table, shared.addresses[name]);
  new Uint32Array(memory.buffer, shared.addresses.lexicons, parts.length).set(Object.values(partLayout.addresses));
  const { matrixWidth, lemmaField } = dictionary;
  const common = {
    ...shared.addresses,
    matrixWidth,
    lemmaField: lemma ? lemmaField : 0,
    showsTags,
    lexiconCount: lexicons.length - 1,
  };
  return own.threads.map(({ text, ...thread }) => ({ memory, variables: { ...common, ...thread }, text }));
}

/** The tokens of a text of at most `MAX_TEXT_BYTES`, each followed by the mark for a token's end. */
export function analyse({ memory, variables, text: address }: AnalyserThread, text: string): Buffer {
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
