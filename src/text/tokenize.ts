import { mapInOrder, Pool, type Task } from "../compute/pool.js";
import { OptionError } from "../errors.js";
import { type Given, resolveOptions } from "../options.js";
import { settleText } from "../tokenize/choose.js";
import { textOptions } from "../tokenize/options.js";
import { prepareSplitters, type Splitter, tokenLines, tokensOf } from "../tokenize/splitter.js";
import { type ChunkJob, markTask, spaceTask } from "./chunk-tasks.js";
import { Chunker } from "./chunker.js";
import { openCorpus } from "./chunks.js";
import type { Corpus } from "./corpus.js";
import { type TokenizeOptions, tokenizeOptions } from "./options.js";

const LINE_FEED = 0x0a;

async function* joinedChunks(
  corpus: Corpus,
  options: TokenizeOptions,
  task: Task<ChunkJob, Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const settings = { ...options, ...resolveOptions(tokenizeOptions, options) };
  if (settings.tags && settings.tokenizer === "auto") settings.tokenizer = "japanese";
  if (settings.tags && settings.tokenizer !== "japanese")
    throw new OptionError(`--tags needs --tokenizer japanese, not ${settings.tokenizer}.`);
  const pool = new Pool(settings.threads, options.signal);
  try {
    yield* mapInOrder(pool, task, (await openCorpus(corpus, settings, pool.size, settings.tags)).jobs);
  } finally {
    await pool.close();
  }
}

/** The corpus as UTF-8 with a line for each of its lines, and one space between tokens. */
export async function* spacedText(corpus: Corpus, options: TokenizeOptions): AsyncGenerator<Uint8Array> {
  let isMidLine = false;
  for await (const bytes of joinedChunks(corpus, options, spaceTask)) {
    if (bytes.length === 0) continue;
    if (isMidLine && bytes[0] !== LINE_FEED) yield Buffer.from(" ");
    isMidLine = bytes.at(-1) !== LINE_FEED;
    yield bytes;
  }
}

/**
 * The tokens of each line of a corpus, as `train` would take them.
 * @example for await (const tokens of tokenize("articles/", { lemma: true })) console.log(tokens)
 */
export async function* tokenize(corpus: Corpus, options: TokenizeOptions = {}): AsyncGenerator<string[]> {
  let unfinished: string[][] = [];
  for await (const bytes of joinedChunks(corpus, options, markTask)) {
    const lines = tokenLines(bytes);
    const last = lines.pop() as string[];
    if (lines.length > 0) {
      lines[0] = [...unfinished, lines[0]].flat();
      unfinished = [];
    }
    unfinished.push(last);
    yield* lines;
  }
}

/**
 * A function that splits one text at a time, on the calling thread. With `auto`, it chooses anew for each text.
 * @example createTokenizer({ lemma: true })("猫が魚を食べた") // ["猫", "が", "魚", "を", "食べる", "た"]
 */
export function createTokenizer(options: Given<typeof textOptions> = {}): (text: string) => string[] {
  const choices = resolveOptions(textOptions, options);
  const splitters: Record<string, Splitter> = {};
  return (text) => {
    const settings = settleText(choices, text.slice(0, 2 ** 16));
    splitters[settings.tokenizer] ??= prepareSplitters(settings, 1)[0];
    const chunker = new Chunker(settings.tokenizer);
    chunker.add(text.replace(/\r\n?/g, "\n"));
    const tokens = chunker.finish().flatMap((chunk) => tokensOf(splitters[settings.tokenizer], chunk as string));
    return restoreSurrogates(tokens, text);
  };
}

/** UTF-8 has no lone surrogates, so they come back from the splitter as U+FFFD. */
function restoreSurrogates(tokens: string[], text: string): string[] {
  const originals = /\p{Surrogate}/u.test(text) ? text.match(/[\p{Surrogate}\ufffd]/gu) : null;
  if (!originals || originals.length !== tokens.join("").split("\ufffd").length - 1) return tokens;
  let next = 0;
  return tokens.map((token) => token.replaceAll("\ufffd", () => originals[next++]));
}
