import { rm } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import { Pool } from "../../runtime/pool.js";
import { openCorpus } from "../../text/corpus/open.js";
import { type Corpus, corpusName } from "../../text/corpus/sources.js";
import { Spool } from "../../text/corpus/spool.js";
import { grouped } from "../../wording.js";
import { Checkpoint, type TrainingPosition } from "../engine/checkpoint.js";
import { divergence, runEpochs } from "../engine/epochs.js";
import { Schedule } from "../engine/schedule.js";
import { extractVectors } from "./extract-vectors.js";
import { resolveTrainOptions, type TrainOptions } from "./options.js";
import { prepareTables, shareHotRows } from "./tables.js";
import { copyStart, joinWithStart, openStart } from "./update.js";
import { type Run, readVocabulary } from "./vocabulary.js";

/** `onTraining` is called when the first job is about to start. */
async function learn(
  corpus: Corpus,
  run: Run,
  checkpoint: Checkpoint | undefined,
  onTraining: () => void,
): Promise<Embedding> {
  const { name, settings, hooks, pool, spool, start } = run;
  const { text, phrases, jobs } = await openCorpus(corpus, { ...hooks, ...settings }, pool.size);
  const wordCounts = await readVocabulary(jobs, run);
  const threads = checkpoint?.saved?.threads ?? pool.size;
  const schedule = new Schedule(spool.length, threads, settings);
  const { trainer, rows } = prepareTables(
    wordCounts,
    schedule,
    Math.min(pool.size, schedule.threadCount),
    settings,
    settings.freeze ? start : undefined,
  );
  if (start) copyStart(start, trainer, wordCounts.vocabulary.words, rows, settings);

  const corpusMetadata = {
    "the number of tokens": grouped(wordCounts.tokens),
    "the number of words": grouped(wordCounts.ids.length),
    "the corpus's checksum": wordCounts.checksum,
    "the checksum of --from": start && checkpoint && crc32(trainer.inputTable),
  };
  await checkpoint?.restore(trainer, corpusMetadata);
  const position: TrainingPosition = checkpoint?.saved?.place ?? {
    epoch: 0,
    job: 0,
    loss: 0,
    predictions: 0,
    hasLearnt: false,
    seconds: 0,
  };
  if (checkpoint?.saved) hooks.onNotice?.(`Resuming in epoch ${Math.min(settings.epochs, position.epoch + 1)}.`);
  shareHotRows(trainer, (settings.epochs * wordCounts.tokens * settings.lr) / 2 / schedule.spanLength);

  const result = (isLast: boolean) => {
    const { matrix, metadata } = extractVectors(trainer, rows, wordCounts, settings, isLast);
    if (!matrix.isFinite()) throw divergence(settings);
    const trained = new Embedding(wordCounts.vocabulary, matrix, { ...metadata, textSettings: text, phrases });
    return start && !run.listed ? joinWithStart(start, trained, settings.freeze) : trained;
  };
  const saveCheckpoint =
    checkpoint &&
    (async () => {
      await checkpoint.save(trainer, corpusMetadata, threads, position);
      if (hooks.signal?.aborted) hooks.onNotice?.(`Saved ${checkpoint.path}. Give \`resume\` to go on from there.`);
    });
  onTraining();
  await runEpochs({
    ...run,
    schedule,
    trainer,
    tokens: wordCounts.tokens,
    position,
    saveCheckpoint,
    snapshot: () => result(false),
  });
  if (!position.hasLearnt) {
    throw new InputError(
      `No line of ${name} had two words left to learn from. Put a sentence on each line, or keep more words with \`minCount: 1\` and \`sample: 0\`.`,
      { code: "NOTHING_TO_LEARN", path: name },
    );
  }
  return result(true);
}

/** @internal `train`, but it leaves the checkpoint for the caller to remove once the result is safe. */
export async function trainKeepingCheckpoint(corpus: Corpus, given: TrainOptions): Promise<Embedding> {
  resolveTrainOptions(given);
  const { start, options } = await openStart(given);
  const settings = resolveTrainOptions(options);
  const { signal } = options;
  const checkpoint = settings.checkpoint ? await Checkpoint.open(settings.checkpoint, settings, options) : undefined;
  const listed =
    settings.vocabulary &&
    new Set(await (await import("../../io/tables/word-list.js")).readWords(settings.vocabulary, settings));

  // An abort ends the workers at once, unless their jobs must finish for a checkpoint.
  const [ending, listening] = [new AbortController(), new AbortController()];
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => ending.abort(signal.reason), { signal: listening.signal });
  try {
    return await Spool.use((spool) =>
      Pool.use(settings.threads, ending.signal, (pool) => {
        const run = {
          name: corpusName(corpus),
          settings,
          hooks: options,
          pool,
          spool,
          start,
          listed: listed || undefined,
        };
        return learn(corpus, run, checkpoint, () => checkpoint && listening.abort());
      }),
    );
  } finally {
    listening.abort();
  }
}

/**
 * Trains word2vec vectors. A string is the path of a file or a folder; an iterable gives lines of text or arrays of tokens, and is read once.
 * @example const embedding = await train("corpus.txt", { dim: 100, model: "cbow" })
 */
export async function train(corpus: Corpus, options: TrainOptions = {}): Promise<Embedding> {
  const embedding = await trainKeepingCheckpoint(corpus, options);
  if (options.checkpoint) await rm(options.checkpoint, { force: true });
  return embedding;
}
