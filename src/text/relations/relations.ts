import { resolveOptions } from "../../options.js";
import { defineTask, mapInOrder, Pool } from "../../runtime/pool.js";
import { type Corpus, readPieces } from "../corpus/sources.js";
import { type RelationOptions, relationOptions } from "../options.js";
import { SENTENCE_END, TOKEN_END } from "../tokenizer/chunk.js";
import { type Chunk, Chunker } from "../tokenizer/chunker.js";
import { prepareDictionaries } from "../tokenizer/japanese/prepare.js";
import { normalizeText } from "../tokenizer/normalize.js";
import { textOptions } from "../tokenizer/options.js";
import { createSplitters, joinTokens, type Splitter, splitChunk, tokenLines } from "../tokenizer/splitter.js";
import { Tokenizer } from "../tokenizer/tokenizer.js";
import { findEnglishPairs, singularOf } from "./english.js";
import { findJapanesePairs, JAPANESE_CUE, withoutAsides } from "./japanese.js";

/** A term, a kind that it belongs to, and how often the text says so. */
export type Relation = [hyponym: string, hypernym: string, count: number];

/** `splitter` is given where the text has a Japanese cue. Returns each match as its two terms with a tab between. */
export function findPairs({ text, splitter }: { text: string; splitter?: Splitter }): string[] {
  const found: string[] = [];
  const visit = (hyponym: string, hypernym: string) => found.push(`${hyponym}\t${hypernym}`);
  const plain = normalizeText(text, { normalize: true, lowercase: false });
  findEnglishPairs(plain, visit);
  if (!splitter) return found;
  const sentences = plain
    .split(/(?<=。)|\n/)
    .filter((sentence) => JAPANESE_CUE.test(sentence))
    .map(withoutAsides);
  const tagged = joinTokens(splitChunk(splitter, sentences.join("\n")), TOKEN_END, SENTENCE_END);
  for (const tokens of tokenLines(tagged)) findJapanesePairs(tokens, visit);
  return found;
}

const NAME_COUNT = 5;
const pairTask = defineTask(import.meta.url, findPairs);

/** A hyponym becomes singular where that is a term too, so that "dogs" is "dog" and "athens" stays. */
function withSingulars(counts: ReadonlyMap<string, number>): Relation[] {
  const pairs = [...counts].map(([pair, count]) => [...pair.split("\t"), count] as Relation);
  const lastWord = (term: string) => term.slice(term.lastIndexOf("_") + 1);
  const words = new Set(pairs.flatMap(([hyponym, hypernym]) => `${hyponym}_${hypernym}`.split("_")));
  // "united states" is said often, and never in the singular.
  const totals = new Map<string, number>();
  for (const [hyponym, , count] of pairs) totals.set(hyponym, count + (totals.get(hyponym) ?? 0));

  const merged = new Map<string, Relation>();
  for (const [given, hypernym, count] of pairs) {
    const singular = singularOf(lastWord(given));
    const whole = given.slice(0, -lastWord(given).length) + singular;
    const isName = given.includes("_") && !totals.has(whole) && (totals.get(given) as number) >= NAME_COUNT;
    const hyponym = singular && words.has(singular) && !isName ? whole : given;
    const key = `${hyponym}\t${hypernym}`;
    if (hyponym !== hypernym) merged.set(key, [hyponym, hypernym, count + (merged.get(key)?.[2] ?? 0)]);
  }
  return [...merged.values()];
}

/**
 * Counts the is-a pairs that a corpus states, in English and Japanese, the most frequent first.
 * @example await hierarchy(await relations("articles/"), { noisy: true })
 */
export async function relations(corpus: Corpus, options: RelationOptions = {}): Promise<Relation[]> {
  const settings = { ...options, ...resolveOptions(relationOptions, options) };
  const { mecabDictionary, userDictionary } = settings;
  const choices = resolveOptions(textOptions, { tokenizer: "japanese", mecabDictionary, userDictionary });
  const dictionaries = await prepareDictionaries({ ...settings, ...choices });
  const counts = new Map<string, number>();
  await Pool.use(settings.threads, settings.signal, async (pool) => {
    let [splitters, next] = [[] as Splitter[], 0];
    const jobFor = (chunk: Chunk) => {
      const [text, thread] = [chunk as string, next++ % pool.size];
      if (!JAPANESE_CUE.test(text)) return { text };
      if (splitters.length === 0)
        splitters = createSplitters(
          Tokenizer.fromChoices({ ...choices, ...dictionaries }, "japanese").settings,
          pool.size,
          true,
        );
      return { text, splitter: splitters[thread] };
    };
    async function* jobs() {
      const chunker = new Chunker("japanese");
      for await (const { content } of readPieces(corpus, settings)) {
        chunker.add(typeof content === "string" ? content : `${content.join(" ")}\n`);
        yield* chunker.ready.splice(0).map(jobFor);
      }
      yield* chunker.finish().map(jobFor);
    }
    for await (const found of mapInOrder(pool, pairTask, jobs()))
      for (const pair of found) counts.set(pair, (counts.get(pair) ?? 0) + 1);
  });
  return withSingulars(counts)
    .filter(([, , count]) => count >= settings.minCount)
    .sort((a, b) => b[2] - a[2]);
}
