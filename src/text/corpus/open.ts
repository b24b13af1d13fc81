import type { CorpusSettings } from "../options.js";
import { japaneseOption, settleText } from "../tokenizer/choose.js";
import { Chunker } from "../tokenizer/chunker.js";
import type { TextSettings } from "../tokenizer/options.js";
import type { Phrase } from "../tokenizer/phrases.js";
import { prepareSplitters } from "../tokenizer/splitter.js";
import type { ChunkJob } from "./chunk-tasks.js";
import { type Corpus, type Piece, readPieces } from "./sources.js";

const SAMPLE_LENGTH = 2 ** 17;

const REASONS = {
  japanese: "the text is Japanese without spaces",
  words: "the text is prose",
  whitespace: "the text is already tokens",
};

export interface OpenCorpus {
  /** Absent if the corpus begins with arrays of tokens, which are taken as they are. */
  readonly text?: TextSettings;
  readonly phrases?: readonly Phrase[];
  /** Of any `threadCount` jobs in a row, each has a splitter of its own. */
  readonly jobs: AsyncIterable<ChunkJob>;
}

/** Reads the start of a corpus to choose its tokenizer, and returns all of it as jobs for threads. */
export async function openCorpus(
  corpus: Corpus,
  settings: CorpusSettings,
  threadCount: number,
  showsTags = false,
): Promise<OpenCorpus> {
  const isForced = japaneseOption(settings) !== undefined;
  const given = settings.phrases;
  const phrases =
    typeof given === "string"
      ? await (await import("../phrases/phrase-list.js")).readPhrases(given, { ...settings, encoding: "utf-8" })
      : given;
  const pieces = readPieces(corpus, settings);
  const head: Piece["content"][] = [];
  for (let length = 0; length < SAMPLE_LENGTH; ) {
    const { done, value } = await pieces.next();
    if (done) break;
    head.push(value.content);
    length += value.content.length || 1;
  }
  const texts = head.filter((content) => typeof content === "string");
  const text = settleText(settings, texts.map((content) => content.slice(0, SAMPLE_LENGTH)).join(""));
  if (texts.length > 0) {
    const wasChosen = settings.tokenizer === "auto" && !isForced;
    if (wasChosen) settings.onNotice?.(`Using \`tokenizer: "${text.tokenizer}"\`: ${REASONS[text.tokenizer]}.`);
    if (text.normalize)
      settings.onNotice?.("Widths are normalised and URLs removed, unless `normalize: false` is given.");
  }

  async function* jobs(): AsyncGenerator<ChunkJob> {
    try {
      const splitters = prepareSplitters(text, threadCount, phrases, showsTags);
      const chunker = new Chunker(text.tokenizer);
      let count = 0;
      const takeJobs = () =>
        chunker.ready.splice(0).map((chunk) => ({ chunk, splitter: splitters[count++ % threadCount] }));
      for (const content of head.splice(0)) chunker.add(content);
      for await (const { content } of pieces) {
        chunker.add(content);
        if (chunker.ready.length > 0) yield* takeJobs();
      }
      chunker.finish();
      yield* takeJobs();
    } finally {
      await pieces.return(undefined);
    }
  }
  return { text: texts.length > 0 ? text : undefined, phrases, jobs: jobs() };
}
