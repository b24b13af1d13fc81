import { WordIndex } from "../embedding/word-index.js";
import { InputError } from "../errors.js";
import { resolveOptions } from "../options.js";
import { Pool } from "../runtime/pool.js";
import { grouped, parsePrintable, quoted } from "../wording.js";
import { countCorpus } from "./corpus/encode.js";
import { openCorpus } from "./corpus/open.js";
import { type Corpus, corpusName, readPieces } from "./corpus/sources.js";
import { type CorpusSettings, type CountOptions, countOptions } from "./options.js";

export type WordCount = [word: string, count: number];

async function countText(corpus: Corpus, settings: CorpusSettings, minCount: number): Promise<WordCount[]> {
  const table = await Pool.use(settings.threads, settings.signal, async (pool) =>
    countCorpus((await openCorpus(corpus, settings, pool.size)).jobs, pool),
  );
  const found: WordCount[] = [];
  table.forEach((_, count, spell) => void (count >= minCount && found.push([spell(), count])));
  return found;
}

async function addUp(lists: Corpus, settings: CorpusSettings): Promise<WordCount[]> {
  const [words, counts]: [string[], number[]] = [[], []];
  const index = new WordIndex(words);
  let [rest, number] = ["", 0];
  for await (const { content } of readPieces(lists, settings)) {
    const lines = (rest + content).split("\n");
    rest = lines.pop() as string;
    for (const line of lines) {
      number++;
      if (line.trim() === "") continue;
      const [, printed, count] = /^(.+)[\t ](\d+)[\t ]*$/s.exec(line) ?? [];
      if (!count)
        throw new InputError(
          `${corpusName(lists)}, line ${grouped(number)}: ${quoted(line)} is not a word, a tab and a count.`,
          { code: "MALFORMED", path: corpusName(lists), line: number },
        );
      const word = parsePrintable(printed);
      if (index.add(word, words.length)) counts[words.push(word) - 1] = 0;
      counts[index.find(word) as number] += Number(count);
    }
  }
  return words.map((word, row) => [word, counts[row]]);
}

/**
 * The words of a corpus with their counts, the most frequent first. With `combine`, the input is such lists.
 * @example const [[commonest]] = await count("shard.txt", { minCount: 5 })
 */
export async function count(corpus: Corpus, options: CountOptions = {}): Promise<WordCount[]> {
  const settings = { ...options, ...resolveOptions(countOptions, options) };
  const found = await (settings.combine ? addUp(corpus, settings) : countText(corpus, settings, settings.minCount));
  return found
    .filter(([, times]) => times >= settings.minCount)
    .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))
    .slice(0, settings.maxVocab);
}
