import { liveAliases } from "../embedding/derive.js";
import { resolveOptions } from "../options.js";
import { mapInOrder, Pool, type Task } from "../runtime/pool.js";
import { type ChunkJob, markTask, spaceTask } from "./corpus/chunk-tasks.js";
import { openCorpus } from "./corpus/open.js";
import type { Corpus } from "./corpus/sources.js";
import { corpusOptionsFor } from "./corpus/word-counts.js";
import { type TokenizeOptions, tokenizeOptions } from "./options.js";
import { tokenLines } from "./tokenizer/splitter.js";

const LINE_FEED = 0x0a;

async function* joinedChunks(
  corpus: Corpus,
  { vectors, ...options }: TokenizeOptions,
  task: Task<ChunkJob, Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const given = vectors ? { ...options, ...corpusOptionsFor([vectors], options) } : options;
  const settings = { ...given, ...resolveOptions(tokenizeOptions, given) };
  const pool = new Pool(settings.threads, options.signal);
  try {
    yield* mapInOrder(
      pool,
      task,
      (
        await openCorpus(corpus, settings, pool.size, {
          showsTags: settings.tags,
          aliases: vectors && liveAliases(vectors),
        })
      ).jobs,
    );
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

/** `tokenize`, with the lines of a chunk at a time. */
export async function* tokenBatches(corpus: Corpus, options: TokenizeOptions): AsyncGenerator<string[][]> {
  let unfinished: string[][] = [];
  for await (const bytes of joinedChunks(corpus, options, markTask)) {
    const lines = tokenLines(bytes);
    const last = lines.pop() as string[];
    if (lines.length > 0) {
      lines[0] = [...unfinished, lines[0]].flat();
      unfinished = [];
    }
    unfinished.push(last);
    yield lines;
  }
}

/**
 * The tokens of each line of a corpus, as `train` would take them.
 * @example for await (const tokens of tokenize("articles/", { lemma: true })) console.log(tokens)
 */
export async function* tokenize(corpus: Corpus, options: TokenizeOptions = {}): AsyncGenerator<string[]> {
  for await (const lines of tokenBatches(corpus, options)) yield* lines;
}
